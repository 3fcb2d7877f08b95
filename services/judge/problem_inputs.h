#ifndef JUIZ_SERVICES_JUDGE_PROBLEM_INPUTS_H_
#define JUIZ_SERVICES_JUDGE_PROBLEM_INPUTS_H_

#include <filesystem>
#include <memory>

#include "services/judge/pipeline_builder.h"

namespace juiz {

// Gives a test's own files, with whatever the problem's settings, plugin or schema must change, add
// or check. `loaded` and `spool_folder` must outlive the result.
std::unique_ptr<InputSource> MakeProblemInputs(const LoadedProblem& loaded,
                                               const PipelineSpec& spec,
                                               const std::filesystem::path& spool_folder);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_PROBLEM_INPUTS_H_
