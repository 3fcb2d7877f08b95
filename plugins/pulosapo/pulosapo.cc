#include <algorithm>

#include "juiz/problems/pulosapo/v1/pulosapo.pb.h"
#include "juiz/sdk/plugin.h"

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

// Many frogs with jumps of any length cover every stone, which hides any slip. Long jumps leave
// some bare.
Input SparsePond(sdk::Random& random, int size) {
  Input input;
  input.set_stones(random.Count(1, kMaxStones, size));
  const int frogs = random.Count(1, kMaxFrogs, size);
  const int shortest_jump = std::clamp(frogs, 1, (input.stones() + 1) / 2);
  const int last_start = random.OneIn(2) ? input.stones() : (input.stones() + 3) / 4;
  for (int i = 0; i < frogs; ++i) {
    Frog& frog = *input.add_frogs();
    frog.set_start(random.Between(1, last_start));
    frog.set_jump(random.Between(shortest_jump, input.stones()));
  }
  return input;
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("congruence", SolveByCongruence)
      .Solver("walk", SolveByWalking)
      .Generator("random", SparsePond);
}

}  // namespace juiz::problems::pulosapo::v1
