// Draws random numbers in the patterns that tend to break wrong solutions.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/numeric/int128.h"
#include "services/schema/generate/random.h"
#include "services/schema/outline.h"

namespace juiz::schema {

// A Sampler draws the numbers of one input. It must not be given an empty range.
class Sampler {
 public:
  Sampler(const Outline& outline, Random& random, int size, int failures_so_far);

  // The share of `bytes` that an input of this size should take. Nested lists divide it among
  // them, so that their counts do not multiply.
  int64_t Budget(int64_t bytes) const;

  // The next value of a field, or character of a word. Each field keeps to a style of its own.
  absl::int128 Draw(const Field& field, Range range);
  // Draws a count or a length. A count of test cases is often low, to leave each case room.
  absl::int128 DrawSize(Range range, bool of_cases);

  // From now on, a number that may be too large for a double is drawn next to a square.
  void AimAtRounding() { aims_at_rounding_ = true; }
  bool aims_at_rounding() const { return aims_at_rounding_; }

  // Gives every field a new style, as a new case should have.
  void Restyle() { ++epoch_; }

  // How many attempts at the current input or item have failed. The more have, the less the draws
  // follow the styles and the size, which may be the cause.
  int failures;

 private:
  enum class Mode { kUniform, kEdgeCase, kHighest, kLowest, kCycle, kFew, kNarrow, kRuns, kDrift };

  struct Style {
    int64_t epoch = -1;
    Mode mode = Mode::kUniform;
    int scale = 0;   // How much of the range is used, from 0 to kMaxSize.
    int noise = 0;   // One value in this many is drawn uniformly, unless this is 0.
    int period = 1;  // How many values a cycle has, and the like.
    int drift = 0;
    int64_t drawn = 0;
    absl::int128 previous = 0;
    std::array<absl::int128, 8> pattern = {};
  };

  Style NewStyle(const Field& field, Range range);
  absl::int128 Follow(Style& style, Range range);
  // Draws a bound, a recent value, a power of two or ten, a neighbour of one, or at times any
  // value.
  absl::int128 EdgeCase(Range range);
  absl::int128 NearSquare(Range range);
  absl::int128 Remember(absl::int128 value);

  const Outline& outline_;
  Random& random_;
  int size_;
  bool extreme_;  // Everything is at or near its largest, for overflow.
  bool wide_;     // Values may be large whatever the size.
  bool aims_at_rounding_ = false;
  int64_t epoch_ = 0;
  std::vector<Style> styles_;
  std::array<absl::int128, 4> recent_ = {};
  int64_t remembered_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_
