// Chooses numbers the way that a jury does when it hunts for wrong solutions.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/numeric/int128.h"
#include "services/schema/generate/random.h"
#include "services/schema/outline.h"

namespace juiz::schema {

// Serves one input. No range that it is given is empty.
class Sampler {
 public:
  Sampler(const Outline& outline, Random& random, int size, int setbacks_so_far);

  // How many of these bytes an input of this size should take, so that nested counts do not
  // multiply.
  int64_t Budget(int64_t bytes) const;

  // The next value of a field, or character of a word. Each field keeps to a style of its own.
  absl::int128 Draw(const Field& field, Range range);
  // A count or a length. That of a list of cases is often low, to leave each case room.
  absl::int128 DrawSize(Range range, bool of_cases);

  // Gives every field a new style, as a new case should have.
  void Restyle() { ++epoch_; }

  // How often what is being made has failed so far. Styles and the size count for less as it grows,
  // since they may be the cause.
  int setbacks;

 private:
  enum class Manner { kUniform, kNotable, kHighest, kLowest, kCycle, kFew, kNarrow, kRuns, kDrift };

  struct Style {
    int64_t epoch = -1;
    Manner manner = Manner::kUniform;
    int scale = 0;   // As a size: how much of the range is used.
    int noise = 0;   // One value in so many breaks the manner, unless this is 0.
    int period = 1;  // How many values a cycle has, and the like.
    int drift = 0;
    int64_t drawn = 0;
    absl::int128 previous = 0;
    std::array<absl::int128, 8> pattern = {};
  };

  Style NewStyle(const Field& field, Range range);
  absl::int128 Follow(Style& style, Range range);
  // A bound, a recent value, a power of two or ten, or a neighbour of these; or now and then any.
  absl::int128 Notable(Range range);
  absl::int128 Remember(absl::int128 value);

  const Outline& outline_;
  Random& random_;
  int size_;
  bool extreme_;  // Everything is at or near its largest, for overflow.
  bool lavish_;   // Values may be large whatever the size.
  int64_t epoch_ = 0;
  std::vector<Style> styles_;
  std::array<absl::int128, 4> recent_ = {};
  int64_t remembered_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_SAMPLER_H_
