#include "services/queue/own_test.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/api_limits.h"
#include "services/base/text.h"
#include "services/judge/checkers.h"
#include "services/judge/solution_invocation.h"
#include "services/judge/wire_limits.h"

namespace juiz {
namespace {

// The text without the space at the end of each line, and at its own end.
std::string Trimmed(absl::string_view text) {
  const auto trim = [](absl::string_view part) {
    return part.substr(0, part.find_last_not_of(absl::string_view("\0\t\n\v\f\r ", 7)) + 1);
  };
  return absl::StrJoin(
      absl::StrSplit(trim(text), '\n'), "\n",
      [&](std::string* out, absl::string_view line) { absl::StrAppend(out, trim(line)); });
}

absl::Status CheckAtMost(const char* what, double value, int most) {
  if (value >= 0 && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a submission's own test may have at most ", most, " ", what));
}

}  // namespace

absl::Status CheckOwnTest(const v1::OwnTest& test) {
  int64_t bytes = std::ssize(test.input()) + std::ssize(test.answer());
  for (const v1::SourceFile& file : test.files())
    bytes += std::ssize(file.name()) + std::ssize(file.content());
  if (bytes > kMaxOwnTestBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a submission's own input, answer and files may have ",
                     FormatBytes(kMaxOwnTestBytes), " together"));
  }
  for (const auto* words : {&test.arguments(), &test.compiler_options()}) {
    const std::string joined = absl::StrJoin(*words, " ");
    if (absl::StrContains(joined, '\0'))
      return absl::InvalidArgumentError("an argument or an option cannot hold a zero byte");
    JUIZ_RETURN_IF_ERROR(
        CheckAtMost("bytes of arguments, and as many of options", joined.size(), kMaxWordsBytes));
  }
  JUIZ_RETURN_IF_ERROR(CheckAtMost("bytes of dialect", test.dialect().size(), kMaxKeyBytes));
  JUIZ_RETURN_IF_ERROR(CheckAtMost("files", test.files_size(), kMaxOwnTestFiles));
  JUIZ_RETURN_IF_ERROR(CheckAtMost("runs", test.runs(), kMaxOwnTestRuns));
  JUIZ_RETURN_IF_ERROR(CheckAtMost("processes", test.processes(), kMaxOwnTestProcesses));
  JUIZ_RETURN_IF_ERROR(CheckAtMost("s of wall time", test.wall_seconds(), kMaxOwnTestWallSeconds));
  JUIZ_ASSIGN_OR_RETURN(const Limits limits, FromWire(test.limits(), {.output_bytes = 1}));
  JUIZ_RETURN_IF_ERROR(
      CheckAtMost("s of CPU time", absl::ToDoubleSeconds(limits.time), kMaxOwnTestSeconds));
  JUIZ_RETURN_IF_ERROR(CheckAtMost("MiB of memory", 1.0 * limits.memory_bytes / kMiB,
                                   kMaxOwnTestMemoryBytes / kMiB));
  return CheckAtMost("MiB of output", 1.0 * limits.output_bytes / kMiB,
                     kMaxOwnTestOutputBytes / kMiB);
}

absl::StatusOr<std::shared_ptr<OwnTestRun>> OwnTestRun::Start(
    Judge& judge, std::shared_ptr<const LoadedProblem> loaded,
    const v1::CreateSubmissionRequest& submission, Priority priority, std::string caller,
    std::function<void()> on_progress) {
  const v1::OwnTest& test = submission.own_test();
  std::shared_ptr<OwnTestRun> self(
      new OwnTestRun(judge, test, priority, std::move(caller), std::move(on_progress)));
  RunRequest& request = self->request_;
  Invocation& call = request.invocation;
  JUIZ_ASSIGN_OR_RETURN(request.code, CodeCompiler::Admit(submission.source()));
  request.code.dialect = test.dialect();
  request.code.flags = {test.compiler_options().begin(), test.compiler_options().end()};
  if (loaded != nullptr) {
    const Problem& problem = loaded->problem;
    request.compile.problem = &problem;
    call = SolutionInvocation(problem, judge.compiler().LanguageOf(request.code).value_or(""),
                              judge.LimitsFor(problem, request.code));
    self->loaded_ = std::move(loaded);
  }
  for (const v1::SourceFile& file : test.files()) {
    request.compile.companions.push_back({file.name(), Content(file.content())});
    call.files[file.name()] = InputFile::Of(Content(file.content()), /*verbatim=*/true);
  }
  call.input = InputFile::Of(Content(test.input()), test.verbatim());
  call.limits.output_bytes = std::min(call.limits.output_bytes, kDefaultOwnTestOutputBytes);
  JUIZ_ASSIGN_OR_RETURN(call.limits, FromWire(test.limits(), call.limits));
  call.arguments = {test.arguments().begin(), test.arguments().end()};
  call.errors_to_output = test.errors_to_output();
  if (test.wall_seconds() != 0) call.limits.wall = absl::Seconds(test.wall_seconds());
  if (test.processes() != 0) call.processes = test.processes();
  self->RunOnce();
  return self;
}

void OwnTestRun::RunOnce() {
  RunRequest request = request_;
  if (runs_ == 0) request.on_compiled = [this](const v1::CompileResult& compile) { Emit(compile); };
  const auto done = [self = shared_from_this()](const absl::StatusOr<RunResult>& run) {
    run.ok() ? self->Take(*run) : self->Emit(run.status());
  };
  judge_.Run(std::move(request), cancellation_, done, priority_, caller_);
}

void OwnTestRun::Take(const RunResult& run) {
  const bool compiled = run.compile.verdict() == v1::VERDICT_ACCEPTED;
  if (!compiled && runs_ > 0)
    return Emit(absl::InternalError("a source that compiled no longer does"));
  ++runs_;
  cpu_time_ += run.outcome.cpu_time;
  memory_bytes_ += run.outcome.memory_bytes;
  v1::TestResult result = ResultOfRun(run.outcome);
  if (compiled && runs_ < test_.runs() && !IsFailure(result.verdict())) return RunOnce();

  result.set_name("own test");
  result.set_cpu_seconds(absl::ToDoubleSeconds(cpu_time_ / runs_));
  result.set_memory_bytes(memory_bytes_ / runs_);
  EvenScorer scorer;
  scorer.Add(result);
  v1::Summary summary = scorer.Finish();
  if (!compiled) summary.set_verdict(run.compile.verdict());
  TestResults results;
  *results.batch.add_results() = std::move(result);
  Emit(std::move(results));
  Emit(std::move(summary));
}

v1::TestResult OwnTestRun::ResultOfRun(const Outcome& outcome) const {
  absl::StatusOr<std::string> output =
      outcome.output.size() <= request_.invocation.limits.output_bytes ? outcome.output.ReadAll()
                                                                       : "";
  if (!output.ok()) return ResultOf(JudgeError(output.status()));
  v1::TestResult result = ResultOf(outcome);
  // The standard error has a field of its own here, so the message does not quote it.
  result.set_message(outcome.message);
  if (result.has_solution_run()) {
    result.mutable_solution_run()->clear_errors();
    *result.mutable_run() = result.solution_run();
    if (!test_.errors_to_output()) result.mutable_run()->set_errors(outcome.errors.Bytes());
  }
  if (outcome.ended_well() && test_.has_answer() && test_.verbatim()) {
    result.set_verdict(Trimmed(*output) == Trimmed(test_.answer()) ? v1::VERDICT_ACCEPTED
                                                                   : v1::VERDICT_WRONG_ANSWER);
  } else if (outcome.ended_well() && test_.has_answer()) {
    const Content answer(test_.answer());
    CompareWithAnswer(Comparison(), answer, outcome.output, result);
    BlameUnlessText("the answer", answer, result);
  }
  if (!test_.verbatim()) BlameUnlessText("the input", Content(test_.input()), result);
  result.set_output(*std::move(output));
  return result;
}

void OwnTestRun::Emit(absl::StatusOr<EvaluationEvent> event) {
  std::unique_lock lock(mutex_);
  events_.push_back(std::move(event));
  lock.unlock();
  on_progress_();
}

absl::StatusOr<std::optional<EvaluationEvent>> OwnTestRun::Next() {
  const std::lock_guard lock(mutex_);
  if (events_.empty()) return std::nullopt;
  JUIZ_ASSIGN_OR_RETURN(EvaluationEvent event, std::move(events_.front()));
  events_.pop_front();
  return event;
}

}  // namespace juiz
