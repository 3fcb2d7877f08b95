#include "services/workers/domjudge/journal.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "absl/strings/str_split.h"
#include "services/base/child.h"
#include "services/base/file_lock.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::domjudge {
namespace {

Reply ReplyIn(const Json& record) {
  return {record.value("status", 0), record.value("body", ""), record.value("was_sent", true)};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Journal>> Journal::Open(const std::filesystem::path& path,
                                                       const Access& access,
                                                       const Cancellation& cancellation) {
  JUIZ_RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  JUIZ_ASSIGN_OR_RETURN(Fd file, juiz::Open(path, O_RDWR | O_CREAT | O_APPEND, 0600));
  // The helper of a server that was killed may still be waiting for a reply.
  if (!LockWithin(file, LOCK_EX, 2 * access.timeout, cancellation).ok()) {
    return absl::FailedPreconditionError(
        "another server with this data folder has the same name; give each its own, with "
        "--domjudge-name");
  }
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadToEnd(file.get()));
  std::unique_ptr<Journal> journal(new Journal(std::move(file), access, cancellation));
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const Json record = Json::parse(line.begin(), line.end(), nullptr, /*allow_exceptions=*/false);
    if (record.is_object()) journal->Apply(record);
  }
  JUIZ_RETURN_IF_ERROR(journal->StartRelay());
  return journal;
}

absl::Status Journal::StartRelay() {
  JUIZ_ASSIGN_OR_RETURN(auto ends, MakeSocketPair(SOCK_STREAM));
  const int far = ends.second.get();
  JUIZ_ASSIGN_OR_RETURN(Child child,
                        Child::Spawn({.argv = {InstallRoot() / "libexec/juiz/juiz-domjudge-relay"},
                                      .descriptors = {far, far, -1, file_.get()}}));
  if (child.Wait() != 0) return absl::InternalError("cannot start juiz-domjudge-relay");
  relay_ = std::move(ends.first);
  return WriteAll(relay_.get(), LineOf({{"address", access_.address},
                                        {"user", access_.user},
                                        {"secret", access_.secret},
                                        {"ca_file", access_.ca_file},
                                        {"timeout", absl::ToDoubleSeconds(access_.timeout)}}));
}

absl::StatusOr<Json> Journal::Exchange(const Request& request, const Json& note) {
  // Unless the exchange is whole, only the file knows what happened.
  Fd relay = std::move(relay_);
  absl::Status lost = absl::InternalError("juiz-domjudge-relay has ended");
  const Json order = {{"path", request.path}, {"form", request.form}, {"note", note}};
  if (!WriteAll(relay.get(), LineOf(order)).ok()) return lost;
  std::string line;
  std::array<char, 16 << 10> buffer;
  while (!line.ends_with('\n')) {
    if (cancellation_.cancelled()) return absl::CancelledError("cancelled");
    if (pollfd event{relay.get(), POLLIN, 0}; poll(&event, 1, 50) <= 0) continue;
    const size_t size = ReadSome(relay.get(), buffer.data(), buffer.size()).value_or(0);
    if (size == 0) return lost;
    line.append(buffer.data(), size);
  }
  relay_ = std::move(relay);
  Json record = Json::parse(line);
  Apply(record);
  return record;
}

void Journal::Apply(const Json& record) {
  const Reply reply = ReplyIn(record);
  if (record.contains("task")) {
    std::vector<Post>& posts = posts_[record.value("task", int64_t{0})];
    const Post post{record.value("end", int64_t{0}), record.value("seconds", 0.0), reply};
    if (!posts.empty() && posts.back().end_milliseconds == post.end_milliseconds) posts.pop_back();
    if (reply.was_sent) posts.push_back(post);
    return;
  }
  for (Json& task : ReadReply(access_, {}, reply).value_or(Json())) {
    if (task.contains("judgetaskid") && task["judgetaskid"].is_number_integer())
      tasks_.push_back(std::move(task));
  }
}

absl::StatusOr<bool> Journal::Fetch(const std::string& hostname) {
  const Request request{"POST", "judgehosts/fetch-work", {{"hostname", hostname}}};
  JUIZ_ASSIGN_OR_RETURN(const Json record, Exchange(request, Json::object()));
  const Reply reply = ReplyIn(record);
  if (tasks_.empty() && reply.body != "[]") JUIZ_RETURN_IF_ERROR(Clear());
  const absl::StatusOr<Json> work = ReadReply(access_, request, reply);
  if (work.ok() && work->is_array()) {
    if (work->empty()) return false;
    if (!tasks_.empty() || TextIn(work->front(), "type") == "try_again") return true;
  }
  absl::Status fault =
      work.ok() ? absl::UnknownError("the reply to fetch-work is no list of tasks") : work.status();
  if (!reply.was_sent || reply.status / 100 == 4) return fault;
  return absl::Status(fault.code(),
                      absl::StrCat(fault.message(),
                                   "; if the server gave out tasks in the reply that was lost, "
                                   "their submission stays pending until it is rejudged"));
}

absl::Status Journal::PostResult(int64_t task, const Post& post, const Request& request) {
  const Json note = {{"task", task}, {"end", post.end_milliseconds}, {"seconds", post.seconds}};
  JUIZ_ASSIGN_OR_RETURN(const Json record, Exchange(request, note));
  return ReadReply(access_, request, ReplyIn(record)).status();
}

absl::Status Journal::Clear() {
  if (ftruncate(file_.get(), 0) != 0) return ErrnoError("cannot empty the journal");
  tasks_.clear();
  posts_.clear();
  return absl::OkStatus();
}

}  // namespace juiz::domjudge
