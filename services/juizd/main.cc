#include "services/juizd/commands.h"
#include "services/juizd/setup.h"

int main(int argc, char** argv) {
  const std::variant<juiz::Flags, int> parsed = juiz::ParseFlags(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& flags = std::get<juiz::Flags>(parsed);
  using Command = juiz::Flags::Command;
  if (flags.command == Command::kServe) return juiz::Conclude(juiz::Serve(flags));
  if (flags.command == Command::kMigrate) return juiz::Conclude(juiz::MigrateStore(flags));
  return juiz::Conclude(juiz::ManageTokens(flags));
}
