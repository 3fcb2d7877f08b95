#include "services/judge/pipeline.h"

#include <vector>

#include "absl/time/clock.h"
#include "services/blob/text_reader.h"
#include "services/judge/compare.h"
#include "services/judge/scorer.h"
#include "services/runner/failures.h"

namespace juiz {
namespace {

// Quick tests that are run one by one are reported together, up to this long.
constexpr absl::Duration kTimeSlice = absl::Milliseconds(10);

Outcome RunOne(const Runner& runner, const Content& input, const Cancellation& cancellation) {
  Outcome result;
  runner.Run({&input}, cancellation, [&](Outcome& outcome) { result = std::move(outcome); });
  return result;
}

void Check(const Content& answer, const Content& output, v1::TestResult& result) {
  absl::StatusOr<std::optional<v1::Difference>> difference = CompareLines(answer, output);
  if (!difference.ok()) {
    result.set_verdict(v1::VERDICT_JUDGE_ERROR);
    result.set_message(JudgeError(difference.status()).message);
  } else if (!difference->has_value()) {
    result.set_verdict(v1::VERDICT_ACCEPTED);
  } else if (const absl::Status is_text = CheckIsText(answer); !is_text.ok()) {
    result.set_verdict(v1::VERDICT_INVALID_INPUT);
    result.set_message(absl::StrCat("the answer ", is_text.message()));
  } else {
    result.set_verdict(v1::VERDICT_WRONG_ANSWER);
    result.set_message(absl::StrCat("line ", (*difference)->line(), " differs from the answer"));
    *result.mutable_difference() = **std::move(difference);
  }
}

v1::Verdict Conclude(const Pipeline& pipeline, const std::optional<Content>& answer,
                     Outcome& outcome, Pipeline::Report report) {
  v1::TestResult result;
  result.set_verdict(outcome.verdict);
  result.set_cpu_seconds(absl::ToDoubleSeconds(outcome.cpu_time));
  result.set_memory_bytes(outcome.memory_bytes);
  if (!outcome.ended_well()) {
    result.set_message(std::move(outcome.message));
    outcome.output = Content();
  } else if (!pipeline.compare) {
    result.set_verdict(v1::VERDICT_ACCEPTED);
  } else if (answer) {
    Check(*answer, outcome.output, result);
  }
  const v1::Verdict verdict = result.verdict();
  report(result, outcome.output);
  return verdict;
}

bool NeedsPreparing(const Pipeline& pipeline, const Test& test) {
  return test.recipe || !test.fault.empty() || pipeline.validator ||
         (pipeline.reference && !test.answer);
}

v1::Verdict PrepareAndRun(const Pipeline& pipeline, const Test& test,
                          const Cancellation& cancellation, Pipeline::Report report) {
  if (!test.fault.empty()) {
    Outcome unusable{.verdict = v1::VERDICT_INVALID_INPUT, .message = test.fault};
    return Conclude(pipeline, std::nullopt, unusable, report);
  }
  Outcome generated;
  if (test.recipe) generated = pipeline.generate(*test.recipe, cancellation);
  if (!generated.ended_well()) return Conclude(pipeline, std::nullopt, generated, report);
  const Content& input = test.recipe ? generated.output : test.input;

  // The reference validates what it is given, as every solver does.
  const bool answering = pipeline.reference && !test.answer;
  Outcome prepared;
  if (answering || pipeline.validator) {
    prepared = RunOne(answering ? *pipeline.reference : *pipeline.validator, input, cancellation);
  }
  if (!prepared.ended_well()) {
    if (answering && prepared.verdict != v1::VERDICT_INVALID_INPUT) {
      BlameJudge("the solver that gives the answer", prepared);
    }
    return Conclude(pipeline, std::nullopt, prepared, report);
  }

  Outcome outcome = RunOne(*pipeline.runner, input, cancellation);
  return answering ? Conclude(pipeline, std::move(prepared.output), outcome, report)
                   : Conclude(pipeline, test.answer, outcome, report);
}

}  // namespace

void Pipeline::Run(absl::Span<const Test> tests, const Cancellation& cancellation,
                   Report report) const {
  std::vector<const Content*> inputs;
  for (const Test& test : tests) {
    if (NeedsPreparing(*this, test)) break;
    inputs.push_back(&test.input);
  }
  if (!inputs.empty()) {
    size_t next = 0;
    runner->Run(inputs, cancellation,
                [&](Outcome& outcome) { Conclude(*this, tests[next++].answer, outcome, report); });
    return;
  }

  const absl::Time deadline = absl::Now() + kTimeSlice;
  for (const Test& test : tests) {
    if (IsFailure(PrepareAndRun(*this, test, cancellation, report)) || absl::Now() > deadline)
      break;
  }
}

}  // namespace juiz
