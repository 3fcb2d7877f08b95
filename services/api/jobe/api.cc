#include "services/api/jobe/api.h"

#include <spdlog/spdlog.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "services/api/jobe/run.h"
#include "services/base/status.h"
#include "services/runner/program/toolchains.h"

namespace juiz::jobe {
namespace {

constexpr std::chrono::milliseconds kLookEvery(100);
// Jobe answers this source as if it were overloaded, so that its clients can be tested.
constexpr char kOverloadSource[] = "!** TESTING OVERLOAD EXCEPTION **!";

HttpResponse RespondWithError(const absl::Status& error) {
  const int status = absl::IsNotFound(error)           ? 404
                     : absl::IsInvalidArgument(error)  ? 400
                     : absl::IsPermissionDenied(error) ? 403
                                                       : 500;
  if (status == 500) spdlog::warn("a call of Jobe's API failed: {}", Printable(error.message()));
  return Respond(status, std::string(error.message()));
}

// If the bytes are not UTF-8, each that is not printable ASCII becomes an escape.
std::string AsText(const std::string& bytes) {
  if (IsUtf8(bytes)) return bytes;
  std::string text;
  for (const unsigned char byte : bytes) {
    const bool is_plain = absl::ascii_isprint(byte) || byte == '\n' || byte == '\r' || byte == '\t';
    text += is_plain ? std::string(1, static_cast<char>(byte)) : absl::StrFormat("\\x%02x", byte);
  }
  return text;
}

HttpResponse RespondWithResult(const Result& result) {
  return Respond(200, {{"run_id", nullptr},
                       {"outcome", result.outcome},
                       {"cmpinfo", AsText(result.compiler_messages)},
                       {"stdout", AsText(result.output)},
                       {"stderr", AsText(result.errors)}});
}

Json FindVersions(const Judge& judge) {
  Json list = Json::array();
  for (const Commands& commands : AllCommands()) {
    const Language* language = FindInstalled(judge.languages(), commands.id);
    if (language == nullptr) continue;
    const std::string version = (*judge.compiler().toolchains())->Version(*language);
    if (!version.empty()) list.push_back(Json::array({commands.id, VersionNumberIn(version)}));
  }
  return list;
}

class Handlers {
 public:
  Handlers(Judge& judge, const Queue& queue, const std::filesystem::path& folder, int64_t bytes)
      : judge_(judge), queue_(queue), files_(std::make_shared<FileCache>(folder, bytes)) {}

  absl::StatusOr<HttpResponse> ListLanguages(const HttpCall& call) const {
    JUIZ_RETURN_IF_ERROR(judge_.CheckCanRunPrograms());
    // CodeRunner may ask before every run, and should not wait for a slot twice.
    std::unique_lock lock(languages_->mutex);
    if (SteadyNow() >= languages_->expiry || languages_->list.is_null()) {
      // Other calls get the old list in the meantime.
      languages_->expiry = SteadyNow() + absl::Minutes(1);
      lock.unlock();
      Json list = judge_.InSlot(call.caller.name, [&] { return FindVersions(judge_); });
      lock.lock();
      languages_->list = std::move(list);
    }
    return Respond(200, languages_->list);
  }

  absl::StatusOr<HttpResponse> PutFile(const HttpCall& call) const {
    JUIZ_RETURN_IF_ERROR(CheckTakesRuns());
    const Json& contents = FieldOf(call.parameters, "file_contents");
    if (!contents.is_string())
      return absl::InvalidArgumentError("put: missing file_contents parameter");
    std::string bytes;
    if (!absl::Base64Unescape(contents.get_ref<const std::string&>(), &bytes)) {
      return absl::InvalidArgumentError(
          absl::StrCat("put: contents of file ", call.subject, " are not valid base-64"));
    }
    JUIZ_RETURN_IF_ERROR(files_->Put(call.caller.name, call.subject, bytes));
    return HttpResponse{.status = 204};
  }

  absl::StatusOr<HttpResponse> CheckFile(const HttpCall& call) const {
    return HttpResponse{.status = files_->Find(call.caller.name, call.subject) ? 204 : 404};
  }

  absl::StatusOr<HttpResponse> PostRun(const HttpCall& call) const {
    JUIZ_RETURN_IF_ERROR(CheckTakesRuns());
    JUIZ_ASSIGN_OR_RETURN(RunSpec spec, ReadRunSpec(call.parameters, judge_.languages()));
    // The caller learns of a missing file at once. A run that waits holds no file open.
    JUIZ_RETURN_IF_ERROR(GatherFiles(spec, *files_, call.caller.name).status());
    const std::shared_ptr<void> place =
        call.waiting_room.Enter(call.caller.name, queue_.options().caller_limit);
    if (place == nullptr || spec.source == kOverloadSource)
      return RespondWithResult({Result::kOverload});

    // The job may outlive this call.
    const auto cancellation = std::make_shared<Cancellation>();
    const auto run = [&judge = judge_, cache = files_, spec = std::move(spec), cancellation,
                      caller = call.caller.name]() -> absl::StatusOr<Result> {
      if (cancellation->cancelled()) return absl::CancelledError("cancelled");
      JUIZ_ASSIGN_OR_RETURN(Files files, GatherFiles(spec, *cache, caller));
      return Run(judge, spec, std::move(files), *cancellation);
    };
    auto coming = Ask<absl::StatusOr<Result>>([&](const auto& reply) {
      judge_.scheduler().Post([run, reply] { reply(run()); }, Priority::kLive, call.caller.name);
    });
    while (coming.wait_for(kLookEvery) == std::future_status::timeout) {
      if (queue_.closed() || call.http.has_hung_up()) cancellation->Cancel();
      if (queue_.closed()) return RespondWithResult({Result::kOverload});
    }
    const absl::StatusOr<Result> result = coming.get();
    if (absl::IsCancelled(result.status())) return RespondWithResult({Result::kOverload});
    JUIZ_RETURN_IF_ERROR(result.status());
    return RespondWithResult(*result);
  }

 private:
  struct Languages {
    std::mutex mutex;
    Json list;
    absl::Time expiry;
  };

  absl::Status CheckTakesRuns() const {
    if (queue_.options().own_tests) return judge_.CheckCanRunPrograms();
    return absl::PermissionDeniedError("this server runs no program on a caller's own input");
  }

  Judge& judge_;
  const Queue& queue_;
  const std::shared_ptr<const FileCache> files_;
  const std::shared_ptr<Languages> languages_ = std::make_shared<Languages>();
};

}  // namespace

HttpApi MakeApi(Judge& judge, const Queue& queue, const std::filesystem::path& folder,
                int64_t file_bytes) {
  const Handlers handlers(judge, queue, folder, file_bytes);
  const auto route = [&](const char* method, const char* resource, auto handler) {
    const auto handle = [handlers, handler](const HttpCall& call) {
      absl::StatusOr<HttpResponse> response = (handlers.*handler)(call);
      return response.ok() ? *std::move(response) : RespondWithError(response.status());
    };
    return HttpRoute{method, absl::StrCat("/jobe/index.php/restapi/", resource), handle};
  };
  return {
      .name = "Jobe's API",
      .routes = {route("GET", "languages", &Handlers::ListLanguages),
                 route("PUT", "files/", &Handlers::PutFile),
                 route("GET", "files/", &Handlers::CheckFile),
                 route("POST", "runs", &Handlers::PostRun)},
      .find_token = [](const HttpRequest& request, Role) { return request.Header("x-api-key"); },
      .refusal = Respond(403, "the API key is missing or unknown")};
}

}  // namespace juiz::jobe
