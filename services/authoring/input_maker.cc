#include "services/authoring/input_maker.h"

#include <algorithm>

#include "plugins/sdk/abi.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/runner/plugin/plugin_runner.h"

namespace juiz {

static_assert(JUIZ_MAX_SIZE == schema::kMaxSize);

uint64_t Scramble(uint64_t seed, uint64_t salt) {
  // SplitMix64, twice over, so that no two nearby pairs meet.
  const auto stir = [](uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  };
  return stir(stir(seed) + salt);
}

uint64_t SeedOf(uint64_t run_seed, int64_t index) {
  return index == 0 ? run_seed : Scramble(run_seed, index) % 1'000'000'000;
}

absl::Status CheckHasSchema(const LoadedProblem& loaded) {
  if (loaded.schema != nullptr) return absl::OkStatus();
  return WithReason(reason::kSchemaNeeded,
                    absl::InvalidArgumentError(
                        "the problem has no schema to make inputs from. Add a schema.proto, as "
                        "docs/schema.md describes, at the root of its package"));
}

absl::StatusOr<std::shared_ptr<const LoadedProblem>> InGroup(
    std::shared_ptr<const LoadedProblem> loaded, const v1::Inputs& inputs) {
  if (inputs.group().empty()) return loaded;
  JUIZ_RETURN_IF_ERROR(CheckHasSchema(*loaded));
  auto narrowed = std::make_shared<LoadedProblem>(*loaded);
  JUIZ_ASSIGN_OR_RETURN(narrowed->schema, loaded->schema->ForGroup(inputs.group()));
  return narrowed;
}

absl::StatusOr<std::unique_ptr<InputMaker>> InputMaker::Open(
    const LoadedProblem& loaded, const v1::Inputs& inputs, std::filesystem::path spool_folder,
    std::optional<GeneratorProgram> program) {
  if (std::max(inputs.size(), inputs.max_size()) > schema::kMaxSize) {
    return absl::InvalidArgumentError(absl::StrCat("a size must be from 0 to ", schema::kMaxSize));
  }
  std::unique_ptr<InputMaker> maker(new InputMaker(loaded, std::move(spool_folder)));
  if (program && !inputs.generator().empty())
    return absl::InvalidArgumentError("give a generator either by its name or as a program");
  maker->program_ = std::move(program);
  if (inputs.max_bytes() > kGiB)
    return absl::InvalidArgumentError("an input may take at most 1 GiB");
  if (inputs.max_bytes() > 0) maker->options_.max_bytes = static_cast<int64_t>(inputs.max_bytes());
  std::vector<std::optional<uint32_t>>& sources = maker->sources_;
  // A plugin's generators know nothing of groups.
  if (inputs.generator().empty() && loaded.plugin != nullptr && inputs.group().empty()) {
    // The schema gives half of the inputs.
    for (uint32_t i = 0; i < loaded.plugin->offer().generators.size(); ++i) {
      sources.insert(sources.end(), {std::nullopt, i});
    }
  } else if (!inputs.generator().empty() && inputs.generator() != "schema") {
    if (loaded.plugin == nullptr) {
      return absl::NotFoundError("there is no generator " + Quoted(inputs.generator()) +
                                 "; only a plugin has any, so give the path of a program");
    }
    JUIZ_ASSIGN_OR_RETURN(sources.emplace_back(), loaded.plugin->FindGenerator(inputs.generator()));
  }
  if (sources.empty()) sources.emplace_back();
  if (!maker->program_ && sources.size() == 1 && !sources[0]) {
    maker->idle_.push_back(
        std::make_unique<schema::Generator>(loaded.schema->input(), maker->options_));
    maker->has_rounding_seeds_ = maker->idle_.back()->HasRoundedNumbers();
  }
  return maker;
}

Outcome InputMaker::Make(uint64_t seed, int size, const Cancellation& cancellation) {
  if (program_) return program_->Make(seed, size, cancellation);
  const std::optional<uint32_t> generator = sources_[Scramble(seed, 0) % sources_.size()];
  if (!generator) return FromSchema(seed, size);
  return GenerateInput(*loaded_.plugin, *generator, seed, size, spool_folder_, cancellation);
}

Outcome InputMaker::FromSchema(uint64_t seed, int size) {
  std::unique_lock lock(mutex_);
  if (idle_.empty())
    idle_.push_back(std::make_unique<schema::Generator>(loaded_.schema->input(), options_));
  std::unique_ptr<schema::Generator> generator = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  absl::StatusOr<std::string> text = generator->Generate(seed, size);
  if (generator->was_capped()) was_capped_ = true;
  lock.lock();
  idle_.push_back(std::move(generator));
  if (text.ok()) return {.output = Content(*std::move(text))};
  return {.verdict = v1::VERDICT_INVALID_INPUT, .message = Printable(text.status().message())};
}

}  // namespace juiz
