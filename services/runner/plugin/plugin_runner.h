// A plugin's hooks over text: each input is parsed and checked by the schema on its way in, and
// each result printed on its way out. Large outputs go to files in `spool_folder`.

#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "services/runner/plugin/plugin.h"
#include "services/runner/runner.h"
#include "services/schema/coverage.h"
#include "services/schema/parser.h"

namespace juiz {

std::unique_ptr<Runner> MakeSolverRunner(
    std::shared_ptr<const Plugin> plugin, uint32_t solver, const Limits& limits,
    std::filesystem::path spool_folder,
    schema::Strictness strictness = schema::Strictness::kAccepted);

// What the inputs of all slots reach together. Thread-safe.
class SharedCoverage {
 public:
  explicit SharedCoverage(std::shared_ptr<const schema::Schema> schema)
      : schema_(std::move(schema)), coverage_(schema_->input()) {}

  void Merge(const schema::Coverage& part) {
    const std::lock_guard lock(mutex_);
    coverage_.Merge(part);
  }
  std::vector<std::string> Gaps() const {
    const std::lock_guard lock(mutex_);
    return coverage_.Gaps();
  }

 private:
  const std::shared_ptr<const schema::Schema> schema_;
  mutable std::mutex mutex_;
  schema::Coverage coverage_;
};

struct Validation {
  std::shared_ptr<const schema::Schema> schema;
  // Null for a package's schema, which has no hooks.
  std::shared_ptr<const Plugin> plugin;
  schema::Strictness strictness = schema::Strictness::kAccepted;
  // If set, it counts each input that the schema accepts, and `strictness` must be the default.
  std::shared_ptr<SharedCoverage> coverage;
};

// Gives no output. An input ends well, is invalid, or meets a judge error.
std::unique_ptr<Runner> MakeValidatorRunner(Validation validation, const Limits& limits);

// From one serialized message to another, with the verdict that their texts would have.
Outcome SolveMessage(const Plugin& plugin, uint32_t solver, absl::string_view input,
                     const Limits& limits, const Cancellation& cancellation);

// The output is the text of an input. Any failure is a judge error.
Outcome GenerateInput(const Plugin& plugin, uint32_t generator, uint64_t seed, int size,
                      const std::filesystem::path& spool_folder, const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_RUNNER_H_
