#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <iostream>

#include "services/base/text.h"
#include "services/juizd/commands.h"

int main(int argc, char** argv) {
  const std::variant<juiz::Flags, int> parsed = juiz::ParseFlags(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& flags = std::get<juiz::Flags>(parsed);
  spdlog::set_default_logger(spdlog::stderr_logger_mt("juizd"));
  if (flags.is_private) spdlog::set_level(spdlog::level::err);

  const absl::Status status = flags.command == juiz::Flags::Command::kServe
                                  ? juiz::Serve(flags)
                                  : juiz::ManageTokens(flags);
  if (status.ok()) return 0;
  std::cerr << "juizd: " << juiz::PrintableLines(status.message()) << "\n";
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ? 2 : 3;
}
