// A plugin's hooks over text: each input is parsed and checked by the schema on its way in, and
// each result printed on its way out. Large outputs go to files in `spool_folder`.

#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_

#include <filesystem>
#include <memory>

#include "services/runner/plugin/plugin.h"
#include "services/runner/runner.h"

namespace juiz {

std::unique_ptr<Runner> MakeSolverRunner(std::shared_ptr<const Plugin> plugin, uint32_t solver,
                                         const Limits& limits, std::filesystem::path spool_folder);

// Gives no output. An input ends well, is invalid, or meets a judge error.
std::unique_ptr<Runner> MakeValidatorRunner(std::shared_ptr<const Plugin> plugin,
                                            const Limits& limits);

// From one serialized message to another, with the verdict that their texts would have.
Outcome SolveMessage(const Plugin& plugin, uint32_t solver, absl::string_view input,
                     const Limits& limits, const Cancellation& cancellation);

// The output is the text of an input. Any failure is a judge error.
Outcome GenerateInput(const Plugin& plugin, uint32_t generator, uint64_t seed,
                      const std::filesystem::path& spool_folder, const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_
