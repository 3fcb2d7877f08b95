#include "services/judge/pipeline.h"

#include <vector>

#include "services/base/clock.h"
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

void CompareWithAnswer(const Trial& trial, const Content& output, v1::TestResult& result) {
  absl::StatusOr<std::optional<Mismatch>> compared =
      Compare(trial.settings.comparison, *trial.answer, output);
  if (!compared.ok()) {
    result.set_verdict(v1::VERDICT_JUDGE_ERROR);
    result.set_message(JudgeError(compared.status()).message);
  } else if (!compared->has_value()) {
    result.set_verdict(v1::VERDICT_ACCEPTED);
  } else {
    Mismatch& mismatch = **compared;
    result.set_verdict(mismatch.verdict);
    result.set_message(absl::StrCat(
        "line ", mismatch.difference.line(), " differs from the answer",
        mismatch.verdict == v1::VERDICT_PRESENTATION_ERROR ? " in spacing or case" : ""));
    *result.mutable_difference() = std::move(mismatch.difference);
  }
}

// A file that no solution could read or match is the cause of whatever went wrong with its test.
void BlameUnlessText(absl::string_view name, const Content& file, v1::TestResult& result) {
  const absl::Status is_text = CheckIsText(file);
  if (is_text.ok()) return;
  result.set_verdict(v1::VERDICT_INVALID_INPUT);
  result.set_message(absl::StrCat(name, is_text.message()));
  result.clear_difference();
  result.clear_score();
}

void Check(const Pipeline& pipeline, const Trial& trial, const Content& output,
           v1::TestResult& result) {
  if (pipeline.check) {
    v1::TestResult ruling = pipeline.check(trial, output);
    // What an interactor told the jury comes first.
    if (!result.jury_message().empty() && !ruling.jury_message().empty()) {
      ruling.set_jury_message(absl::StrCat(result.jury_message(), "\n", ruling.jury_message()));
    }
    if (ruling.verdict() != v1::VERDICT_ACCEPTED) result.clear_score();
    result.MergeFrom(ruling);
  } else {
    CompareWithAnswer(trial, output, result);
  }
  if (result.verdict() != v1::VERDICT_ACCEPTED)
    BlameUnlessText("the answer ", *trial.answer, result);
}

// Leaves `outcome` with the output of a run that ended well, or none.
v1::TestResult ResultOf(Outcome& outcome) {
  v1::TestResult result;
  result.set_verdict(outcome.verdict);
  result.set_cpu_seconds(absl::ToDoubleSeconds(outcome.cpu_time));
  result.set_wall_seconds(absl::ToDoubleSeconds(outcome.wall_time));
  result.set_memory_bytes(outcome.memory_bytes);
  if (!outcome.ended_well()) {
    result.set_message(std::move(outcome.message));
    outcome.output = Content();
  }
  return result;
}

v1::Verdict Deliver(const Content& input, v1::TestResult result, Content& output,
                    Pipeline::Report report) {
  if (IsFailure(result.verdict())) BlameUnlessText("the input ", input, result);
  const v1::Verdict verdict = result.verdict();
  report(result, output);
  return verdict;
}

v1::Verdict Conclude(const Pipeline& pipeline, const Trial& trial, v1::TestResult result,
                     Content& output, Pipeline::Report report) {
  if (result.verdict() == v1::VERDICT_UNCHECKED) {
    if (!pipeline.compare) {
      result.set_verdict(v1::VERDICT_ACCEPTED);
    } else if (trial.answer != nullptr) {
      Check(pipeline, trial, output, result);
    }
  }
  return Deliver(trial.input, std::move(result), output, report);
}

// For a test whose solution cannot be run.
v1::Verdict Abandon(const Content& input, Outcome& outcome, Pipeline::Report report) {
  return Deliver(input, ResultOf(outcome), outcome.output, report);
}

const TestSettings kDefaultSettings;

Trial TrialOf(const Pipeline& pipeline, const Test& test, const Content& input,
              const Cancellation& cancellation) {
  const TestSettings* settings = test.settings ? test.settings.get() : pipeline.settings;
  return {test, input, test.answer ? &*test.answer : nullptr,
          settings != nullptr ? *settings : kDefaultSettings, cancellation};
}

bool NeedsPreparing(const Pipeline& pipeline, const Test& test) {
  return test.recipe || !test.fault.empty() || pipeline.validator || pipeline.conduct ||
         (pipeline.reference && !test.answer);
}

v1::Verdict PrepareAndRun(const Pipeline& pipeline, const Test& test,
                          const Cancellation& cancellation, Pipeline::Report report) {
  if (!test.fault.empty()) {
    Outcome unusable{.verdict = v1::VERDICT_INVALID_INPUT, .message = test.fault};
    return Abandon(Content(), unusable, report);
  }
  Outcome generated;
  if (test.recipe) generated = pipeline.generate(*test.recipe, cancellation);
  if (!generated.ended_well()) return Abandon(Content(), generated, report);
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
    return Abandon(input, prepared, report);
  }

  Trial trial = TrialOf(pipeline, test, input, cancellation);
  if (answering) trial.answer = &prepared.output;
  if (pipeline.conduct) {
    Content output;
    return Conclude(pipeline, trial, pipeline.conduct(trial, output), output, report);
  }
  Outcome outcome = RunOne(*pipeline.runner, input, cancellation);
  return Conclude(pipeline, trial, ResultOf(outcome), outcome.output, report);
}

}  // namespace

void Pipeline::Run(absl::Span<const Test> tests, const Cancellation& cancellation,
                   Report report) const {
  if (failure) {
    v1::TestResult result = *failure;
    Content none;
    report(result, none);
    return;
  }

  std::vector<const Content*> inputs;
  for (const Test& test : tests) {
    if (NeedsPreparing(*this, test)) break;
    inputs.push_back(&test.input);
  }
  if (!inputs.empty()) {
    size_t next = 0;
    runner->Run(inputs, cancellation, [&](Outcome& outcome) {
      const Test& test = tests[next++];
      Conclude(*this, TrialOf(*this, test, test.input, cancellation), ResultOf(outcome),
               outcome.output, report);
    });
    return;
  }

  const absl::Time deadline = SteadyNow() + kTimeSlice;
  for (const Test& test : tests) {
    if (IsFailure(PrepareAndRun(*this, test, cancellation, report)) || SteadyNow() > deadline)
      break;
  }
}

}  // namespace juiz
