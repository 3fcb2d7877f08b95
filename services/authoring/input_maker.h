#ifndef JUIZ_SERVICES_AUTHORING_INPUT_MAKER_H_
#define JUIZ_SERVICES_AUTHORING_INPUT_MAKER_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/stress.pb.h"
#include "services/authoring/generator_program.h"
#include "services/judge/loaded_problem.h"
#include "services/runner/runner.h"
#include "services/schema/generate/generator.h"

namespace juiz {

// Well-stirred bits, the same on every machine.
uint64_t Scramble(uint64_t seed, uint64_t salt);

// The seed of input `index` in a run. The first has the run's own; the others are short to type.
uint64_t SeedOf(uint64_t run_seed, int64_t index);

// INVALID_ARGUMENT unless the problem has a schema.
absl::Status CheckHasSchema(const LoadedProblem& loaded);

// The problem, with the rules of the group that `inputs` names added to its schema's own. It is
// `loaded` itself if they name none.
absl::StatusOr<std::shared_ptr<const LoadedProblem>> InGroup(
    std::shared_ptr<const LoadedProblem> loaded, const v1::Inputs& inputs);

// Makes inputs from a problem's schema and its plugin's generators, or with a caller's program.
// Thread-safe.
class InputMaker {
 public:
  // `loaded` must outlive the maker. It has a schema, unless there is a `program`.
  static absl::StatusOr<std::unique_ptr<InputMaker>> Open(
      const LoadedProblem& loaded, const v1::Inputs& inputs, std::filesystem::path spool_folder,
      std::optional<GeneratorProgram> program = std::nullopt);

  // The output is an input that has yet to be admitted. "Invalid input" means that this seed gives
  // none. It needs a slot.
  Outcome Make(uint64_t seed, int size, const Cancellation& cancellation);

  // Whether the schema makes every input, and the seeds from schema::kFirstRoundingSeed on matter
  // to it.
  bool has_rounding_seeds() const { return has_rounding_seeds_; }

  // Whether the bound on bytes has kept any input smaller than its size asks for.
  bool was_capped() const { return was_capped_; }

 private:
  InputMaker(const LoadedProblem& loaded, std::filesystem::path spool_folder)
      : loaded_(loaded), spool_folder_(std::move(spool_folder)) {}

  Outcome FromSchema(uint64_t seed, int size);

  const LoadedProblem& loaded_;
  const std::filesystem::path spool_folder_;
  // If it is set, it makes every input.
  std::optional<GeneratorProgram> program_;
  // A seed picks one of these: a generator of the plugin, or else the schema.
  std::vector<std::optional<uint32_t>> sources_;

  schema::GeneratorOptions options_;
  bool has_rounding_seeds_ = false;
  std::atomic<bool> was_capped_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<schema::Generator>> idle_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_INPUT_MAKER_H_
