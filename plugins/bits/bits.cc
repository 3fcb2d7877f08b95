// Serves two problems. "At most K ones in a row" is "no K + 1 ones in a row", so both come down to
// counting the strings of n bits that have no run of `forbidden` ones.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "juiz/problems/bits/v1/bits.pb.h"
#include "juiz/problems/bits_at_most/v1/bits_at_most.pb.h"
#include "juiz/sdk/plugin.h"

namespace juiz::problems {
namespace {

constexpr int64_t kModulus = 1'000'000'007;
constexpr int kMaxBits = 1000;

// A good string is fewer than `forbidden` ones after a zero, with any good string before that zero.
// So each count is the sum of the `forbidden` counts before it, which a sliding sum keeps. O(N).
int64_t CountBySlidingSum(int n, int forbidden) {
  // counts[i] is for i - 1 bits. counts[0] stands for the strings that have no zero.
  std::vector<int64_t> counts(n + 2);
  counts[0] = 1;
  int64_t window = 1;
  for (int i = 1; i <= n + 1; ++i) {
    counts[i] = window;
    const int64_t leaving = i >= forbidden ? counts[i - forbidden] : 0;
    window = (window + counts[i] - leaving + kModulus) % kModulus;
  }
  return counts[n + 1];
}

// ending[j] counts the good strings so far that end in exactly j ones. A one moves each count up a
// place, and a zero gathers them all in the first. O(NK).
int64_t CountByTable(int n, int forbidden) {
  std::vector<int64_t> ending(forbidden);
  ending[0] = 1;
  const auto total = [&] { return std::reduce(ending.begin(), ending.end()) % kModulus; };
  for (int length = 1; length <= n; ++length) {
    const int64_t with_zero = total();
    for (int ones = forbidden - 1; ones > 0; --ones) ending[ones] = ending[ones - 1];
    ending[0] = with_zero;
  }
  return total();
}

// K + kSlack ones in a row are forbidden.
template <typename Input, typename Output, int kSlack>
struct Reading {
  template <int64_t (*Count)(int, int)>
  static Output Solve(const Input& input) {
    Output output;
    output.set_count(Count(input.n(), input.k() + kSlack));
    return output;
  }

  // A long run is seldom met, so half of the time K is small.
  static Input AnyRun(sdk::Random& random, int size) {
    Input input;
    input.set_n(random.Count(1, kMaxBits, size));
    input.set_k(random.Between(1, random.OneIn(2) ? input.n() + 1 : std::min(input.n(), 20)));
    return input;
  }

  static void AddTo(sdk::Plugin& plugin) {
    plugin.Add<Input, Output>()
        .Solver("sliding-sum", Solve<CountBySlidingSum>)
        .Solver("table", Solve<CountByTable>)
        .Generator("random", AnyRun);
  }
};

}  // namespace

JUIZ_PLUGIN(plugin) {
  Reading<bits::v1::Input, bits::v1::Output, 0>::AddTo(plugin);
  Reading<bits_at_most::v1::Input, bits_at_most::v1::Output, 1>::AddTo(plugin);
}

}  // namespace juiz::problems
