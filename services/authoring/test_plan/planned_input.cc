#include "services/authoring/test_plan/planned_input.h"

#include "absl/strings/str_join.h"
#include "services/authoring/generate.h"
#include "services/authoring/input_maker.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {

absl::StatusOr<MadeFiles> RunPlannedGenerator(const Code& generator, const PlannedTest& test,
                                              JuryRuns& runs) {
  Invocation call{.limits = runs.judge().jury_limits()};
  call.disk_bytes = call.limits.output_bytes;
  // A validator that uses BAPCtools' validation.h generates an input if its own name says so.
  const Language* language = runs.judge().languages().Find(generator.language);
  if (language != nullptr && language->family == "cpp")
    call.launcher = {"/bin/bash", "-c", "exec -a generator \"$@\"", "bash"};
  for (const char* ending : kTestFileEndings)
    call.collect.push_back(absl::StrCat(kGeneratedName, ending));
  absl::Status failure;
  for (int attempt = 0; attempt < test.attempts; ++attempt) {
    // Only another seed can give another result.
    if (attempt > 0 && test.Arguments(attempt) == call.arguments) break;
    call.arguments = test.Arguments(attempt);
    JUIZ_ASSIGN_OR_RETURN(Outcome outcome, runs.Try(generator, call));
    const bool has_input = outcome.output.size() > 0 || outcome.files.contains(call.collect[0]);
    if (outcome.ended_well() && has_input) {
      MadeFiles made{.files = {{".in", std::move(outcome.output)}}};
      for (auto& [name, content] : outcome.files)
        made.files[name.substr(std::size(kGeneratedName) - 1)] = std::move(content);
      return made;
    }
    failure = absl::FailedPreconditionError(
        outcome.ended_well() ? "it printed nothing, and wrote no " + call.collect[0]
                             : outcome.Explanation());
    if (outcome.verdict != v1::VERDICT_RUNTIME_ERROR && !outcome.ended_well()) break;
  }
  return failure;
}

absl::StatusOr<MadeFiles> MakeFromSchema(std::shared_ptr<const LoadedProblem> loaded,
                                         const v1::Inputs& inputs, JuryRuns& runs) {
  JUIZ_ASSIGN_OR_RETURN(loaded, InGroup(std::move(loaded), inputs));
  v1::GenerateRequest request;
  *request.mutable_inputs() = inputs;
  MadeFiles made;
  std::string text;
  JUIZ_RETURN_IF_ERROR(Generate(runs, *loaded, request, [&](const v1::GenerateResponse& response) {
    text += response.text().input();
    made.capped |= response.capped();
    return absl::OkStatus();
  }));
  made.files[".in"] = Content(std::move(text));
  return made;
}

std::string DescribeCommand(const PlannedTest& test) {
  Words words = test.Arguments(0);
  words.insert(words.begin(), test.from_schema ? "schema" : test.generator);
  return Quoted(absl::StrJoin(words, " "), 200);
}

}  // namespace juiz
