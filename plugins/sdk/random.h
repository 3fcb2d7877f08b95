#ifndef JUIZ_PLUGINS_SDK_RANDOM_H_
#define JUIZ_PLUGINS_SDK_RANDOM_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <random>
#include <utility>

#include "abi.h"

namespace juiz::sdk {

inline constexpr int kMaxSize = JUIZ_MAX_SIZE;

// Gives the same numbers for one seed with every compiler and on every machine, which the standard
// library's distributions and std::shuffle do not. No later release changes them.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // From `low` to `high`, both included.
  template <typename Integer>
  Integer Between(Integer low, Integer high) {
    const uint64_t span = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
    const uint64_t bits = engine_();
    return static_cast<Integer>(static_cast<uint64_t>(low) + (span == 0 ? bits : bits % span));
  }

  // A count from `low` to `high` that suits `size`: near `low` at 0, growing exponentially, and
  // `high` itself at kMaxSize.
  int Count(int low, int high, int size) {
    if (size >= kMaxSize) return high;
    const auto span = static_cast<uint64_t>(int64_t{high} - low);
    const int steps = static_cast<int>(std::bit_width(span)) * size;
    const uint64_t power = uint64_t{1} << (steps / kMaxSize);
    const uint64_t reach = std::min(span, 1 + power + power * (steps % kMaxSize) / kMaxSize);
    return static_cast<int>(low + static_cast<int64_t>(Between(reach / 3, reach)));
  }

  bool OneIn(int chances) { return Between(1, chances) == 1; }

  template <typename List>
  void Shuffle(List& list) {
    using std::swap;
    for (int64_t i = std::ssize(list) - 1; i > 0; --i) swap(list[i], list[Between<int64_t>(0, i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace juiz::sdk

#endif  // JUIZ_PLUGINS_SDK_RANDOM_H_
