#include "services/juizd/commands.h"
#include "services/juizd/setup.h"

int main(int argc, char** argv) {
  const std::variant<juiz::Flags, int> parsed = juiz::ParseFlags(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& flags = std::get<juiz::Flags>(parsed);
  return juiz::Conclude(flags.command == juiz::Flags::Command::kServe ? juiz::Serve(flags)
                                                                      : juiz::ManageTokens(flags));
}
