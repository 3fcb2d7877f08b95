// The one place that picks the parts of a pipeline.

#ifndef JUIZ_SERVICES_JUDGE_PIPELINE_BUILDER_H_
#define JUIZ_SERVICES_JUDGE_PIPELINE_BUILDER_H_

#include <functional>
#include <map>
#include <optional>
#include <variant>

#include "services/judge/harness_execution.h"
#include "services/judge/loaded_problem.h"
#include "services/judge/output_files.h"
#include "services/judge/pipeline.h"
#include "services/runner/plugin/plugin_runner.h"

namespace juiz {

class InputRules;
class Judge;
class ValidatorBounds;

inline constexpr uint32_t kReferenceSolver = 0;

struct PipelineSpec {
  // One of the plugin's solvers, which holds each input to the schema as it reads it.
  struct Solver {
    uint32_t index = kReferenceSolver;
    schema::Strictness strictness = schema::Strictness::kAccepted;
  };
  // The package's validators. One whose language cannot run here is named in the message of each
  // input that the others accept. That input is unchecked if there are no others.
  struct PackageValidators {
    // Such an input gets a judge error instead.
    bool all_must_run = false;
    // If set, it gathers the bounds that the validators say each input reaches.
    std::shared_ptr<ValidatorBounds> bounds;
    // If set, an input must meet these first.
    std::shared_ptr<InputRules> rules;
  };
  // Each test's own answer, checked as if it were an output.
  struct Answers {
    // If set, these outputs are checked instead. They are keyed by the names of the tests.
    std::shared_ptr<const std::map<std::string, Content>> instead;
  };
  // Only `outputs` were handed in.
  struct NoProgram {};

  // What is run on each test. A Validation accepts the inputs that meet the schema's rules.
  std::variant<Code, Solver, Validation, PackageValidators, Answers, NoProgram> subject;
  Limits limits;
  // If set, it sees each input first, so that the subject is never blamed for a faulty test.
  std::optional<Validation> validation;
  // If set, this solver of the plugin answers the tests that have no answer.
  std::optional<uint32_t> answering_solver;
  // Whether any other test with no answer goes to the checker with an empty one.
  bool answers_may_be_missing = false;
  // If set, the subject is code, and each test reaches it in this way.
  std::optional<HarnessSpec> harness;
  // It is set for a contestant's work on a problem that takes outputs. It is called in a slot.
  OutputSource outputs;
  // Whether the subject, which is code in a language that CheckCanSanitize admits, is built with
  // the sanitizers.
  bool sanitizes = false;
  // Whether an interactive test that fails comes with its transcript.
  bool records_transcripts = false;
};

// It compiles, so it needs a slot. Jury code that does not compile gives every test a judge error.
// An error is that of CodeCompiler::Compile. `judge` and `loaded` must outlive the pipeline.
absl::StatusOr<BuiltPipeline> BuildPipeline(const Judge& judge, const LoadedProblem& loaded,
                                            const PipelineSpec& spec,
                                            const Cancellation& cancellation);

// The limits for the problem's own code, which has them only so that it ends. A slow machine, or a
// caller's tight limit, must not turn its work into a judge error.
Limits ForOwnCode(const Limits& own, const Limits& asked);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_PIPELINE_BUILDER_H_
