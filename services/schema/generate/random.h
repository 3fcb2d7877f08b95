// Random numbers that are the same with every compiler and library, which the standard
// distributions are not. Two calls in one expression have no fixed order: make them in turn.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_RANDOM_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_RANDOM_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/numeric/int128.h"
#include "services/schema/outline.h"

namespace juiz::schema {

class Random {
 public:
  // Hashes the seed, so that no seed's stream is a near neighbour's, shifted.
  explicit Random(uint64_t seed) : state_(seed) { state_ = Next(); }

  // SplitMix64.
  uint64_t Next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  // From 0 to `count` - 1.
  int64_t Below(int64_t count) { return static_cast<int64_t>(In({0, count - 1})); }
  bool OneIn(int64_t count) { return Below(count) == 0; }

  // The range holds from 1 to 2^64 numbers.
  absl::int128 In(Range range) {
    return range.low + absl::Uint128High64(absl::uint128(range.high - range.low + 1) * Next());
  }

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (int64_t i = std::ssize(items); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_RANDOM_H_
