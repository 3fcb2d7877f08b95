// Makes valid inputs from a schema alone.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_GENERATOR_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_GENERATOR_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/units.h"
#include "services/schema/generate/footprint.h"
#include "services/schema/value.h"

namespace juiz::schema {

// Sizes run from 0, for tiny inputs, to this, for the largest that the rules allow.
inline constexpr int kMaxSize = 100;

// A double cannot hold every integer past this.
inline constexpr int64_t kLargestExactInteger = int64_t{1} << 53;

// The billion seeds from this one on aim at the cases that rounding gets wrong. An integer that may
// pass kLargestExactInteger lies next to a square or a triangular number. A decimal is whole, so
// that ties and points on one line are common.
inline constexpr uint64_t kFirstRoundingSeed = 9'000'000'000'000'000'000U;
inline constexpr uint64_t kRoundingSeeds = 1'000'000'000;

struct GeneratorOptions {
  // No input is longer. Nested counts share it. Below the largest size, inputs keep within 8 MiB.
  int64_t max_bytes = 32 * kMiB;
  // The cap on a count or a length that the schema does not bound. For cases, whose items hold
  // lists in their turn, it is a hundredth of this.
  int64_t max_count = 100'000;
};

class Builder;

// One generator serves many inputs, from one thread. The plan, an input's, must outlive it.
class Generator {
 public:
  explicit Generator(const Plan& plan, GeneratorOptions options = {})
      : options_(options), outline_(plan), footprint_(outline_), codec_(plan) {}

  // A text that the parser has accepted, `produce_only` rules included. It depends on the plan, the
  // options and these arguments alone: not on the machine, nor on earlier calls. Neighbouring seeds
  // give unrelated inputs. Counts grow exponentially with `size`, which is clamped to its range.
  //
  // FAILED_PRECONDITION names the rule that many attempts could not meet. If that rule is only hard
  // to meet, another seed may succeed.
  absl::StatusOr<std::string> Generate(uint64_t seed, int size);

  // Whether `max_bytes` kept a count of the last input below what the largest size asks for.
  bool was_capped() const { return was_capped_; }

  // Whether there is a decimal, or an integer whose `max` rule lets it pass kLargestExactInteger.
  bool HasRoundedNumbers() const;

 private:
  absl::StatusOr<std::string> Attempt(Builder& builder);

  const GeneratorOptions options_;
  const Outline outline_;
  Footprint footprint_;
  ValueCodec codec_;
  bool was_capped_ = false;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_GENERATOR_H_
