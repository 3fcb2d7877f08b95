// What a Judge can be asked to do, and how the API's messages become such requests.

#ifndef JUIZ_SERVICES_JUDGE_REQUESTS_H_
#define JUIZ_SERVICES_JUDGE_REQUESTS_H_

#include <functional>
#include <memory>

#include "services/judge/code_compiler.h"
#include "services/judge/group_scorer.h"
#include "services/judge/pipeline_builder.h"
#include "services/judge/scheduler.h"
#include "services/runner/program/invocation.h"

namespace juiz {

// Compile these files, and run them with this input, these files and these limits. It needs no
// problem and no test, and nothing is stored.
struct RunRequest {
  Code code;
  Invocation invocation;
  CodeCompiler::Extras compile;
  // If set, it is called between the two steps, or after the first if that fails.
  std::function<void(const v1::CompileResult&)> on_compiled;
};

struct RunResult {
  v1::CompileResult compile;
  // Its verdict is "skipped" if the code did not compile.
  Outcome outcome;
};

// Take one subject through tests.
struct EvaluationRequest {
  std::shared_ptr<const LoadedProblem> loaded;
  PipelineSpec pipeline;
  std::unique_ptr<Scorer> scorer = std::make_unique<EvenScorer>();
  // If false, the caller adds tests to the evaluation and closes it.
  bool problem_tests = true;
  bool return_outputs = false;
  bool return_failures = false;
  Priority priority = Priority::kLive;
};

// The scorer for a problem's own tests. `problem` must outlive it.
std::unique_ptr<Scorer> MakeScorer(const Problem& problem, GroupScorer::Skipping skipping);

// The index of the plugin's solver of that name, if the problem has one that can be judged.
absl::StatusOr<uint32_t> FindSolver(const LoadedProblem& loaded, const std::string& name);

// How a source is judged on a problem. A plugin checks each input first, and gives missing answers.
PipelineSpec SpecFor(const Judge& judge, const LoadedProblem& loaded, Code code);

// INVALID_ARGUMENT unless the problem takes what was handed in for its own tests.
absl::Status CheckHandedIn(const Problem& problem, bool has_source, bool has_outputs);

// Refuses a language that is not listed. A build script, for one, could compile in any way it
// liked.
absl::Status CheckIsForContestants(const Judge& judge, const Code& code);

// The errors of these two are those of the Evaluate and Validate RPCs. `start.problem` is ignored.
// An evaluation's `loaded` is null if it has no stored problem, and its `outputs` are null if none
// were handed in.
absl::StatusOr<EvaluationRequest> PlanEvaluation(const Judge& judge,
                                                 std::shared_ptr<const LoadedProblem> loaded,
                                                 const v1::EvaluateStart& start,
                                                 OutputSource outputs = nullptr);
absl::StatusOr<EvaluationRequest> PlanValidation(std::shared_ptr<const LoadedProblem> loaded,
                                                 bool problem_tests, bool strict = false);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_REQUESTS_H_
