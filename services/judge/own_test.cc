#include "services/judge/own_test.h"

#include <algorithm>

#include "services/base/api_limits.h"
#include "services/base/text.h"
#include "services/judge/judge.h"
#include "services/judge/wire_limits.h"
#include "services/runner/failures.h"
#include "services/runner/program/invocation.h"

namespace juiz {
namespace {

v1::TestResult RunOnce(const Program& program, const Problem& problem, const Limits& limits,
                       const Trial& trial, Content& output) {
  Invocation invocation{.limits = limits, .output_file = problem.output_file};
  (problem.input_file.empty() ? invocation.input
                              : invocation.files[problem.input_file]) = {&trial.input};
  absl::StatusOr<Finished> finished = Invoke(program, invocation, trial.cancellation);
  if (!finished.ok()) finished = Finished{.outcome = JudgeError(finished.status())};

  Outcome& outcome = finished->outcome;
  v1::TestResult result;
  result.set_verdict(outcome.verdict);
  // The rest of it is the standard error, which `run` has.
  result.set_message(outcome.message.substr(0, outcome.message.find('\n')));
  result.set_cpu_seconds(absl::ToDoubleSeconds(outcome.cpu_time));
  result.set_wall_seconds(absl::ToDoubleSeconds(outcome.wall_time));
  result.set_memory_bytes(outcome.memory_bytes);
  v1::Run& run = *result.mutable_run();
  if (finished->exit_code) run.set_exit_code(*finished->exit_code);
  run.set_signal(finished->signal);
  run.set_errors(finished->errors.Show(Excerpt::kEndBytes, Excerpt::kEndBytes));
  if (outcome.output.size() <= limits.output_bytes) output = std::move(outcome.output);
  return result;
}

}  // namespace

absl::Status CheckOwnTest(const v1::OwnTest& test) {
  if (std::ssize(test.input()) + std::ssize(test.answer()) > kMaxOwnTestBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a submission's own input and answer may have ", FormatBytes(kMaxOwnTestBytes),
                     " together"));
  }
  JUIZ_ASSIGN_OR_RETURN(const Limits limits, FromWire(test.limits(), {.output_bytes = 1}));
  if (limits.time > absl::Seconds(kMaxOwnTestSeconds) ||
      limits.memory_bytes > kMaxOwnTestMemoryBytes ||
      limits.output_bytes > kMaxOwnTestOutputBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a submission's own test may ask for ", kMaxOwnTestSeconds, " s, ",
                     FormatBytes(kMaxOwnTestMemoryBytes), " of memory and ",
                     FormatBytes(kMaxOwnTestOutputBytes), " of output"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Evaluation>> Judge::RunOwnTest(const Loaded& loaded,
                                                              const v1::Source& source,
                                                              const v1::OwnTest& test,
                                                              std::function<void()> on_progress,
                                                              Priority priority) {
  JUIZ_ASSIGN_OR_RETURN(Code code, Workshop::Admit(source));
  Limits limits = LimitsFor(loaded->problem, code);
  limits.output_bytes = std::min(limits.output_bytes, kDefaultOwnTestOutputBytes);
  JUIZ_ASSIGN_OR_RETURN(limits, FromWire(test.limits(), limits));

  Evaluation::Options options{
      .return_outputs = true, .priority = priority, .on_progress = std::move(on_progress)};
  options.prepare =
      [this, code = std::move(code), limits,
       loaded](const Cancellation& cancellation) -> absl::StatusOr<Evaluation::Preparation> {
    JUIZ_ASSIGN_OR_RETURN(Workshop::Build build,
                          workshop_->Compile(code, loaded->problem, limits, cancellation));
    Evaluation::Preparation preparation{.compile = std::move(build.result)};
    if (build.program == nullptr) return preparation;
    preparation.pipeline = std::make_unique<Pipeline>();
    preparation.pipeline->conduct = [program = std::move(build.program), limits, loaded](
                                        const Trial& trial, Content& output) {
      return RunOnce(*program, loaded->problem, limits, trial, output);
    };
    return preparation;
  };
  JUIZ_ASSIGN_OR_RETURN(std::shared_ptr<Evaluation> evaluation,
                        Start(loaded, /*own_tests=*/false, std::move(options)));
  Test own{.name = "own test", .input = Content(test.input())};
  if (test.has_answer()) own.answer = Content(test.answer());
  JUIZ_RETURN_IF_ERROR(evaluation->Add(std::make_shared<std::vector<Test>>(1, std::move(own))));
  evaluation->Close();
  return evaluation;
}

}  // namespace juiz
