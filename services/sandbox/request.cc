#include "services/sandbox/request.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

using protocol::Channel;

bool HasNul(absl::string_view text) { return absl::StrContains(text, '\0'); }

// `path` without empty or "." parts, so "" for the folder that it starts from.
absl::StatusOr<std::string> Tidy(absl::string_view path, bool absolute) {
  std::vector<absl::string_view> parts = absl::StrSplit(path, '/', absl::SkipEmpty());
  std::erase(parts, ".");
  if (path.empty() || (path[0] == '/') != absolute || HasNul(path) ||
      std::ranges::count(parts, "..") > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(path), " must be ", absolute ? "an absolute" : "a relative", " path without .."));
  }
  return absl::StrJoin(parts, "/");
}

absl::StatusOr<protocol::Limits> Convert(const SandboxLimits& limits) {
  if (limits.cpu_time <= absl::ZeroDuration() || limits.wall_time <= absl::ZeroDuration() ||
      limits.memory_bytes <= 0 || limits.processes <= 0 || limits.disk_bytes < 0) {
    return absl::InvalidArgumentError("a run's limits must be positive");
  }
  // Past any machine's memory, and far from overflow.
  constexpr int64_t kMaxBytes = int64_t{1} << 50;
  return protocol::Limits{
      .cpu_time = std::min(absl::ToInt64Nanoseconds(limits.cpu_time), protocol::kForever),
      .wall_time = std::min(absl::ToInt64Nanoseconds(limits.wall_time), protocol::kForever),
      .memory_bytes = std::min(limits.memory_bytes, kMaxBytes),
      .processes = limits.processes,
      .disk_bytes = std::min(limits.disk_bytes, kMaxBytes)};
}

// Refuses a file that has a name: through /proc/self/fd, a program could open it anew for writing.
absl::Status AddDescriptor(int descriptor, RunRequest& request) {
  Channel& channel = request.run.channels.emplace_back(Channel::kNull);
  if (descriptor < 0) return absl::OkStatus();
  request.descriptors.push_back(descriptor);
  struct stat file{};
  if (fstat(descriptor, &file) != 0) return ErrnoError("a descriptor for the sandbox");
  channel = S_ISFIFO(file.st_mode) ? Channel::kPipe : Channel::kOther;
  if (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) return absl::OkStatus();
  const int seals = fcntl(descriptor, F_GET_SEALS);
  if (seals < 0 || file.st_nlink != 0) {
    return absl::InvalidArgumentError("a run takes only pipes, sockets and memory files");
  }
  if ((seals & F_SEAL_WRITE) != 0) {
    channel = Channel::kSealedFile;
    request.run.input_bytes += file.st_size;
  }
  return absl::OkStatus();
}

absl::Status AddMount(const Mount& mount, RunRequest& request) {
  JUIZ_ASSIGN_OR_RETURN(const std::string target, Tidy(mount.target, /*absolute=*/true));
  if (target.empty()) return absl::InvalidArgumentError("cannot mount over the sandbox's root");
  std::error_code error;
  const std::string source = std::filesystem::absolute(mount.source, error);
  struct stat file{};
  if (stat(source.c_str(), &file) != 0) return ErrnoError("cannot mount " + Printable(source));
  request.run.bindings.push_back({source, "/" + target, file.st_dev, file.st_ino});
  return absl::OkStatus();
}

absl::Status AddFile(const File& file, RunRequest& request) {
  JUIZ_ASSIGN_OR_RETURN(std::string name, Tidy(file.name, /*absolute=*/false));
  struct stat content{};
  if (fstat(file.content, &content) != 0) return ErrnoError(Quoted(file.name));
  request.files.push_back({std::move(name), content.st_size, file.executable});
  request.run.file_count += 1;
  request.run.file_bytes += content.st_size;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RunRequest> MakeRunRequest(const Command& command) {
  if (command.argv.empty()) return absl::InvalidArgumentError("a command needs a program");
  if (std::ranges::any_of(command.argv, HasNul) ||
      std::ranges::any_of(command.environment, HasNul)) {
    return absl::InvalidArgumentError("an argument or a variable holds a NUL byte");
  }
  if (command.descriptors.size() > protocol::kMaxDescriptors) {
    return absl::InvalidArgumentError(
        absl::StrCat("a run takes at most ", protocol::kMaxDescriptors, " descriptors"));
  }
  RunRequest request{.run = {.argv = command.argv, .environment = command.environment}};
  JUIZ_ASSIGN_OR_RETURN(request.run.limits, Convert(command.limits));
  for (const int descriptor : command.descriptors) {
    JUIZ_RETURN_IF_ERROR(AddDescriptor(descriptor, request));
  }
  if (request.run.channels.size() < 3) request.run.channels.resize(3, Channel::kNull);
  for (const Mount& mount : command.mounts) JUIZ_RETURN_IF_ERROR(AddMount(mount, request));
  for (const File& file : command.files) JUIZ_RETURN_IF_ERROR(AddFile(file, request));
  for (const std::string& name : command.collect) {
    JUIZ_ASSIGN_OR_RETURN(request.run.collect.emplace_back(), Tidy(name, /*absolute=*/false));
  }
  return request;
}

}  // namespace juiz
