#include "services/authoring/test_maker.h"

#include <algorithm>

#include "services/authoring/bounded_draft.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"
#include "services/problem/chores.h"
#include "services/problem/unpack.h"

namespace juiz {
namespace {

// A generator may pad the number in the name of its file with zeros, as Polygon's scripts allow.
absl::StatusOr<Outcome> RunGeneration(const Code& generator, const Chores::Generation& generation,
                                      JuryRuns& runs) {
  Invocation call{.limits = runs.judge().jury_limits(),
                  .arguments = generation.arguments,
                  .input = InputFile::Of(generation.input),
                  .output_file = generation.file,
                  .keeps_errors = generation.makes_answer};
  Limits& limits = call.limits;
  if (generation.time_limit > absl::ZeroDuration())
    limits.time = std::min(limits.time, generation.time_limit);
  if (generation.memory_limit_bytes > 0)
    limits.memory_bytes = std::min(limits.memory_bytes, generation.memory_limit_bytes);
  absl::StatusOr<Outcome> run = runs.Run(generator, call);
  if (generation.file.empty() || !absl::IsFailedPrecondition(run.status())) return run;
  for (const char* zeros : {"0", "00"}) {
    call.output_file = zeros + generation.file;
    absl::StatusOr<Outcome> padded = runs.Run(generator, call);
    if (!absl::IsFailedPrecondition(padded.status())) return padded;
  }
  return run;
}

absl::Status Generate(const Problem& problem, const Chores::Generation& generation,
                      BoundedDraft& draft, JuryRuns& runs) {
  const Test& test = problem.tests[generation.test];
  JUIZ_ASSIGN_OR_RETURN(
      const Outcome run,
      RunGeneration(problem.chores.generators[generation.generator], generation, runs));
  if (generation.makes_input) JUIZ_RETURN_IF_ERROR(draft.Add(InputPath(test), run.output));
  return generation.makes_answer ? draft.Add(AnswerPath(test), run.all_errors) : absl::OkStatus();
}

}  // namespace

absl::Status UnpackTests(const CodeFile& archive, Draft& draft, JuryRuns& runs) {
  const absl::StatusOr<UnpackedFiles> unpacked =
      Unpack(archive.content, {.max_bytes = kMaxPackageBytes, .max_files = kMaxPackageFiles});
  JUIZ_RETURN_IF_ERROR(WithContext(Printable(archive.name), unpacked.status()));
  BoundedDraft files(draft);
  size_t done = 0;
  for (const CodeFile& file : unpacked->files) {
    if (runs.cancellation().cancelled()) return absl::CancelledError();
    runs.Report("unpacking tests", done++, unpacked->files.size());
    JUIZ_RETURN_IF_ERROR(
        WithContext(Printable(file.name), files.Add(kArchiveFolder + file.name, file.content)));
  }
  return draft.Add(kUnpackedMark, Content());
}

absl::Status GenerateInputs(Problem& problem, Draft& draft, JuryRuns& runs) {
  const Chores& chores = problem.chores;
  if (chores.generations.empty()) return absl::OkStatus();
  BoundedDraft inputs(draft);
  JUIZ_RETURN_IF_ERROR(runs.ForEach("generating inputs", chores.generations.size(), [&](size_t i) {
    const Chores::Generation& generation = chores.generations[i];
    return WithContext("the input of " + Printable(problem.tests[generation.test].name),
                       Generate(problem, generation, inputs, runs));
  }));
  JUIZ_ASSIGN_OR_RETURN(const Package package, draft.Commit());
  for (const Chores::Generation& generation : chores.generations) {
    Test& test = problem.tests[generation.test];
    if (generation.makes_input) test.input = package.at(InputPath(test)).content;
    if (generation.makes_answer) test.answer = package.at(AnswerPath(test)).content;
  }
  return absl::OkStatus();
}

absl::Status RunForAnswers(Problem problem, const Code& solution, const Limits& limits,
                           JuryRuns& runs,
                           absl::FunctionRef<absl::Status(const Test&, const Content&)> keep) {
  if (problem.tests.empty()) return absl::OkStatus();
  problem.checkers.clear();
  problem.groups.clear();
  // A solution in a language that has no grader is a whole program.
  problem.needs_grader = false;
  const auto loaded = std::make_shared<LoadedProblem>(LoadedProblem{.problem = std::move(problem)});
  const std::vector<Test>& tests = loaded->problem.tests;

  const auto take = [&](EvaluationEvent& event) -> absl::Status {
    if (const auto* compile = std::get_if<v1::CompileResult>(&event);
        compile != nullptr && compile->verdict() != v1::VERDICT_ACCEPTED) {
      return absl::FailedPreconditionError("it does not compile:\n" + compile->log());
    }
    size_t next = 0;
    for (const v1::TestResult& result : ResultsIn(event)) {
      // An interactor may give the solution only part of the points.
      if (result.verdict() != v1::VERDICT_UNCHECKED && result.verdict() != v1::VERDICT_ACCEPTED &&
          !result.has_points()) {
        return absl::FailedPreconditionError(DescribeFailure(result));
      }
      JUIZ_RETURN_IF_ERROR(
          keep(tests[result.index()], std::get<TestResults>(event).outputs[next++]));
      runs.Report("writing answers", result.index() + 1, tests.size());
    }
    return absl::OkStatus();
  };
  runs.Report("writing answers", 0, tests.size());
  return WithContext(
      "the main solution, " + Printable(solution.name),
      runs.Evaluate({.loaded = loaded, .pipeline = {solution, limits}, .return_outputs = true},
                    take));
}

absl::Status WriteAnswers(Problem& problem, Draft& draft, JuryRuns& runs) {
  if (!problem.chores.main_solution) return absl::OkStatus();
  Problem unanswered = problem;
  std::erase_if(unanswered.tests, [](const Test& test) { return test.answer.has_value(); });
  // A slow machine must not keep a package from being imported.
  Limits limits = problem.limits;
  limits.time = std::min(10 * limits.time, absl::Hours(1));
  BoundedDraft answers(draft);
  JUIZ_RETURN_IF_ERROR(RunForAnswers(std::move(unanswered), *problem.chores.main_solution, limits,
                                     runs, [&](const Test& test, const Content& output) {
                                       return answers.Add(AnswerPath(test), output);
                                     }));

  JUIZ_ASSIGN_OR_RETURN(const Package package, draft.Commit());
  for (Test& test : problem.tests) {
    if (!test.answer) test.answer = package.at(AnswerPath(test)).content;
  }
  return absl::OkStatus();
}

}  // namespace juiz
