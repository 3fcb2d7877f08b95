#include "services/judge/pipeline.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/api_limits.h"
#include "services/base/clock.h"
#include "services/blob/text_reader.h"
#include "services/judge/scorer.h"

namespace juiz {
namespace {

// Quick tests that are run one by one are reported together, up to this long.
constexpr absl::Duration kTimeSlice = absl::Milliseconds(10);

std::string StartOfFailedFile(const Content& file) {
  ContentReader reader(file);
  return std::string(reader.Next().substr(0, kFailedFileBytes));
}

}  // namespace

v1::TestResult ResultOf(const Outcome& outcome) {
  v1::TestResult result;
  result.set_verdict(outcome.verdict);
  result.set_cpu_seconds(absl::ToDoubleSeconds(outcome.cpu_time));
  result.set_wall_seconds(absl::ToDoubleSeconds(outcome.wall_time));
  result.set_memory_bytes(outcome.memory_bytes);
  if (!outcome.ended_well()) result.set_message(outcome.Explanation());
  if (outcome.ending == v1::Run::ENDING_UNSPECIFIED) return result;
  v1::Run& run = *result.mutable_solution_run();
  run.set_ending(outcome.ending);
  if (outcome.exited()) run.set_exit_code(outcome.exit_code);
  run.set_signal(outcome.signal);
  run.set_errors(outcome.errors.Bytes(kShownHeadBytes, kShownTailBytes));
  return result;
}

v1::TestResult ResultOf(const ReadyTest& test, const Outcome& outcome) {
  v1::TestResult result = ResultOf(outcome);
  if (!test.returns_failure) return result;
  result.set_output(StartOfFailedFile(outcome.output));
  if (!result.has_solution_run()) return result;
  result.mutable_solution_run()->clear_errors();
  *result.mutable_run() = result.solution_run();
  result.mutable_run()->set_errors(outcome.errors.Bytes());
  return result;
}

void BlameUnlessText(absl::string_view name, const Content& file, v1::TestResult& result) {
  if (!IsFailure(result.verdict())) return;
  const absl::Status is_text = CheckIsText(file);
  if (is_text.ok()) return;
  result.set_verdict(v1::VERDICT_INVALID_INPUT);
  result.set_message(absl::StrCat(name, " ", is_text.message()));
  result.clear_difference();
  result.clear_score();
}

void Pipeline::Check(const ReadyTest& test, Content& output, v1::TestResult& result) const {
  const bool can_check = checker_ != nullptr && test.answer != nullptr;
  if (result.verdict() == v1::VERDICT_UNCHECKED && can_check) {
    checker_->Check(test, output, result);
    if (!test.is_binary()) BlameUnlessText("the answer", *test.answer, result);
  } else if (test.settings.scores_failed_runs && IsFailure(result.verdict()) &&
             result.has_solution_run() && can_check) {
    v1::TestResult checked = result;
    checker_->Check(test, std::exchange(output, Content()), checked);
    if (checked.verdict() != v1::VERDICT_JUDGE_ERROR) {
      checked.set_verdict(result.verdict());
      checked.set_message(result.message());
    }
    result = std::move(checked);
  }
  if (!test.is_binary()) BlameUnlessText("the input", test.input, result);
  if (IsFailure(result.verdict())) {
    if (!test.returns_failure) return;
    result.set_input(StartOfFailedFile(test.input));
    if (test.answer != nullptr) result.set_answer(StartOfFailedFile(*test.answer));
    return;
  }
  if (result.has_solution_run()) result.mutable_solution_run()->clear_errors();
  result.clear_run();
  result.clear_output();
  result.clear_transcript();
}

void Pipeline::Run(absl::Span<const Test> tests, const Cancellation& cancellation,
                   ReportResult report, bool returns_failures) const {
  const auto ready = [&](const Test& test, const Content& input,
                         const std::optional<Content>& answer) {
    return ReadyTest{test,
                     input,
                     answer ? &*answer : nullptr,
                     test.settings ? *test.settings : settings_,
                     cancellation,
                     returns_failures};
  };
  std::vector<ReadyTest> batch;
  batch.reserve(tests.size());
  for (const Test& test : tests) {
    if (!inputs_->IsReady(test)) break;
    batch.push_back(ready(test, test.input, test.answer));
  }
  if (!batch.empty()) {
    auto next = batch.begin();
    return execution_->RunBatch(batch, [&](v1::TestResult& result, Content& output) {
      Check(*next++, output, result);
      report(result, output);
    });
  }

  const absl::Time deadline = SteadyNow() + kTimeSlice;
  for (const Test& test : tests) {
    const auto [outcome, input, answer] = inputs_->Prepare(test, cancellation);
    const ReadyTest prepared =
        ready(test, input ? *input : test.input, answer ? answer : test.answer);
    Content output;
    v1::TestResult result =
        outcome.ended_well() ? execution_->Run(prepared, output) : ResultOf(outcome);
    Check(prepared, output, result);
    const bool failed = IsFailure(result.verdict());
    report(result, output);
    if (failed || SteadyNow() > deadline) break;
  }
}

}  // namespace juiz
