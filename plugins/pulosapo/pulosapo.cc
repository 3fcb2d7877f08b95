#include <algorithm>

#include "juiz/problems/pulosapo/v1/pulosapo.pb.h"
#include "plugins/sdk/plugin.h"

namespace juiz::problems::pulosapo::v1 {
namespace {

constexpr int kMaxStones = 100;
constexpr int kMaxFrogs = 100;

// A frog reaches exactly the stones that are congruent to its start, modulo its jump.
Output SolveByCongruence(const Input& input) {
  Output output;
  for (int stone = 1; stone <= input.stones(); ++stone) {
    output.add_reached(
        std::any_of(input.frogs().begin(), input.frogs().end(),
                    [&](const Frog& frog) { return (stone - frog.start()) % frog.jump() == 0; }));
  }
  return output;
}

// Turning back leads nowhere new, so walk each frog to one bank and then to the other.
Output SolveByWalking(const Input& input) {
  Output output;
  output.mutable_reached()->Resize(input.stones(), false);
  for (const Frog& frog : input.frogs()) {
    for (const int step : {frog.jump(), -frog.jump()}) {
      for (int stone = frog.start(); stone >= 1 && stone <= input.stones(); stone += step) {
        output.set_reached(stone - 1, true);
      }
    }
  }
  return output;
}

Input MakePond(sdk::Random& random, int stones, int frogs, int shortest_jump) {
  Input input;
  input.set_stones(stones);
  for (int i = 0; i < frogs; ++i) {
    Frog& frog = *input.add_frogs();
    frog.set_start(random.Between(1, stones));
    frog.set_jump(random.Between(shortest_jump, stones));
  }
  return input;
}

Input SmallPond(sdk::Random& random) {
  const int stones = random.Between(1, 20);
  return MakePond(random, stones, random.Between(1, 5), 1);
}

// Long jumps leave some stones bare even with this many frogs.
Input LargestPond(sdk::Random& random) {
  return MakePond(random, kMaxStones, kMaxFrogs, kMaxStones / 2);
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("congruence", SolveByCongruence)
      .Solver("walk", SolveByWalking)
      .Generator("random", SmallPond)
      .Generator("largest", LargestPond);
}

}  // namespace juiz::problems::pulosapo::v1
