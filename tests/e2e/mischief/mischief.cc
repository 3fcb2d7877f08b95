#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "juiz/sdk/plugin.h"
#include "tests/e2e/mischief/mischief.pb.h"

namespace juiz::tests::mischief {
namespace {

#ifdef MISCHIEF_CHANGED
constexpr int kAdded = 1000;
#else
constexpr int kAdded = 0;
#endif

// Never freed.
void Hoard(int64_t mib) {
  static std::vector<std::string> hoard;
  hoard.resize(hoard.size() + mib, std::string(1 << 20, 'x'));
}

void Solve(const Input& input, sdk::Writer<Output>& writer) {
  const std::string& action = input.action();
  if (action == "abort") {
    std::fputs("last words\n", stderr);
    std::abort();
  }
  if (action == "exit") _exit(static_cast<int>(input.value()));
  if (action == "throw") throw std::runtime_error("a thrown message");
  if (action == "sleep") usleep(input.value() * 1000);
  if (action == "hoard") Hoard(input.value());
  for (volatile bool spinning = action == "spin"; spinning;) {
  }
  while (action == "print") std::puts(std::string(1000, 'x').c_str());

  Output output;
  output.mutable_values()->Resize(action == "flood" ? 100'000 : 1, input.value() + kAdded);
  do {
    writer.Write(output);
  } while (action == "flood");
}

std::optional<sdk::Fault> Validate(const Input& input) {
  if (input.action() == "trip-validator") std::abort();
  if (input.value() == 13) return sdk::Fault{"value", "is 13, which is unlucky"};
  return std::nullopt;
}

}  // namespace

JUIZ_PLUGIN(plugin) { plugin.Add<Input, Output>().Solver("obedient", Solve).Validator(Validate); }

}  // namespace juiz::tests::mischief
