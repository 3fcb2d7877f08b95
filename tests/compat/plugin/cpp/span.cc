// A plugin of the first release that uses all that the C++ SDK offers. Frozen: if a change to Juiz
// keeps it from compiling or working, the change is at fault.

#include <cstdint>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "juiz/sdk/plugin.h"
#include "span.pb.h"

namespace compat::span {
namespace {

using juiz::sdk::Fault;
using juiz::sdk::Random;

static_assert(juiz::sdk::kMaxSize == 100);

Output Whole(const Input& input) {
  Output output;
  for (int number = input.first(); number <= input.last(); ++number) output.add_numbers(number);
  return output;
}

void InParts(const Input& input, juiz::sdk::Writer<Output>& writer) {
  for (int number = input.first(); number <= input.last(); ++number) {
    Output part;
    part.add_numbers(number);
    writer.Write(part);
  }
}

std::optional<Fault> Validate(const Input& input) {
  if (input.first() <= input.last()) return std::nullopt;
  return Fault{"last", "is before the first"};
}

std::optional<Fault> EndsEven(const Input& input) {
  if (input.last() % 2 == 0) return std::nullopt;
  return Fault{.field = "last", .reason = "is odd"};
}

// A package's generated tests stay the same only while a seed gives the same numbers.
void CheckRandom() {
  Random random(uint64_t{2026});
  std::vector<int64_t> drawn = {random.Between(-5, 5), random.Between<int64_t>(0, int64_t{1} << 40),
                                random.OneIn(2)};
  for (const int size : {0, 50, 99, juiz::sdk::kMaxSize}) {
    drawn.push_back(random.Count(1, 100'000, size));
  }
  random.Shuffle(drawn);
  if (drawn != std::vector<int64_t>{47267, 269607127059, 100000, 257, 3, 3, 0}) {
    throw std::logic_error("a seed gives other numbers");
  }
}

Input Widest(Random& random, int size) {
  CheckRandom();
  Input input;
  input.set_first(size == juiz::sdk::kMaxSize ? random.Between(1, 10) : 50);
  input.set_last(100);
  return input;
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  juiz::sdk::Plugin& named = plugin;
  juiz::sdk::Problem<Input, Output> problem = named.Add<Input, Output>();
  problem.Solver("whole", Whole)
      .Solver(std::string("in-") + "parts", InParts)
      .Validator(Validate)
      .ProduceOnly(EndsEven)
      .Generator("widest", Widest);
  problem.Solver("broken", [](const Input& input) -> Output {
    if (input.first() == input.last()) throw std::bad_alloc();
    throw std::runtime_error("it gave up");
  });
}

}  // namespace compat::span
