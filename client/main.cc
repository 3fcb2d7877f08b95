#include <fcntl.h>

#include <iostream>

#include "client/flags/command_set.h"
#include "client/interruption.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

Exit Conclude(const absl::StatusOr<Exit>& result) {
  absl::Status status = result.status();
  if (!std::cout.flush()) {
    status.Update(
        absl::InvalidArgumentError("cannot write the results; check where standard output goes"));
  }
  if (status.ok()) return *result;
  std::cerr << "juiz: " << PrintableLines(status.message()) << '\n';
  return ExitFor(status);
}

Exit Main(int argc, char** argv) {
  CLI::App program("Judges solutions to programming-contest problems.", "juiz");
  CommandSet commands(program);
  const auto look_up = std::bind_front(LookUp, commands.common().server);
  if (const std::optional<int> status = ParseCommandLine(program, argc, argv, look_up)) {
    return *status == 0 ? Exit::kDone : Exit::kWrongCall;
  }
  if (commands.has_choice()) return Conclude(commands.Run());
  std::cerr << program.help();
  return Exit::kWrongCall;
}

}  // namespace
}  // namespace juiz::client

int main(int argc, char** argv) {
  // A standard descriptor that was closed must not become the connection.
  for (int fd = 0; fd < 3; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  juiz::client::CleanUpWhenInterrupted();
  std::ios::sync_with_stdio(false);
  return static_cast<int>(juiz::client::Main(argc, argv));
}
