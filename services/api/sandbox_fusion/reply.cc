#include "services/api/sandbox_fusion/reply.h"

#include <csignal>
#include <optional>

#include "absl/strings/escaping.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz::sandbox_fusion {
namespace {

Json EmptyReply(const char* status, absl::string_view message = "") {
  return {{"status", status},      {"message", std::string(message)}, {"compile_result", nullptr},
          {"run_result", nullptr}, {"executor_pod_name", nullptr},    {"files", Json::object()}};
}

// A command that has no return code ran out of time.
Json ShowCommand(std::optional<int> return_code, double seconds, std::string output,
                 std::string errors) {
  return {{"status", return_code ? "Finished" : "TimeLimitExceeded"},
          {"execution_time", seconds},
          {"return_code", return_code ? Json(*return_code) : Json()},
          {"stdout", std::move(output)},
          {"stderr", std::move(errors)}};
}

std::optional<int> ReturnCodeOf(const v1::CompileResult& compile, const Language& language) {
  if (compile.verdict() == v1::VERDICT_ACCEPTED) return 0;
  if (absl::Seconds(compile.seconds()) >= language.compile_time) return std::nullopt;
  return 1;
}

// As in Python's subprocess, a signal is a negative code.
std::optional<int> ReturnCodeOf(const Outcome& outcome) {
  if (outcome.verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED) return std::nullopt;
  if (outcome.exited()) return outcome.exit_code;
  return outcome.ending == v1::Run::ENDING_SIGNALED ? -outcome.signal : -SIGKILL;
}

absl::Status AddFetched(const ReplyForm& form, const Outcome& outcome, Json& reply) {
  int64_t room = kMaxOwnTestBytes;
  for (const auto& [name, path] : form.fetched) {
    const auto file = outcome.files.find(path);
    if (file == outcome.files.end()) continue;
    if (file->second.size() > room) {
      std::string& message = reply["message"].get_ref<std::string&>();
      absl::StrAppend(&message, message.empty() ? "" : "; ", Quoted(name),
                      " was left out, since the fetched files may have ",
                      FormatBytes(kMaxOwnTestBytes), " together");
      continue;
    }
    room -= file->second.size();
    JUIZ_ASSIGN_OR_RETURN(const std::string bytes, file->second.ReadAll());
    reply["files"][name] = absl::Base64Escape(bytes);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Json> ShowResult(const ReplyForm& form, const RunResult& result) {
  const auto& [compile, outcome] = result;
  if (compile.verdict() == v1::VERDICT_JUDGE_ERROR) return absl::InternalError(compile.log());
  if (outcome.verdict == v1::VERDICT_JUDGE_ERROR) return absl::InternalError(outcome.message);

  Json reply = EmptyReply("Failed");
  const bool compiled = compile.verdict() == v1::VERDICT_ACCEPTED;
  const bool interpreted = form.language->On(kPlatform).interpreted;
  if (!compiled || !interpreted) {
    // SandboxFusion does not check a script first, so its syntax error comes from the run.
    reply[interpreted ? "run_result" : "compile_result"] =
        ShowCommand(ReturnCodeOf(compile, *form.language), compile.seconds(), "", compile.log());
  }
  if (!compiled) return reply;

  JUIZ_ASSIGN_OR_RETURN(std::string output, outcome.output.ReadAll());
  const std::optional<int> return_code = ReturnCodeOf(outcome);
  reply["run_result"] = ShowCommand(return_code, absl::ToDoubleSeconds(outcome.wall_time),
                                    std::move(output), outcome.errors.Bytes());
  if (return_code == 0) {
    reply["status"] = "Success";
  } else if (outcome.verdict != v1::VERDICT_RUNTIME_ERROR) {
    // Nothing else tells which limit it passed.
    reply["message"] = outcome.message;
  }
  JUIZ_RETURN_IF_ERROR(AddFetched(form, outcome, reply));
  return reply;
}

Json ShowFault(absl::string_view message) { return EmptyReply("SandboxError", message); }

}  // namespace juiz::sandbox_fusion
