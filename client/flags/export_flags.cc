// The command that writes packages for other judges.

#include "client/commands/export.h"
#include "client/flags/command_set.h"

namespace juiz::client {
namespace {

void DefineExport(CLI::App& command, ExportArguments& arguments) {
  AddProblem(command, arguments.problem,
             "An id, or the path of a package or of a folder of packages");
  AddOption(command, "--format", "FORMAT", arguments.format, "The format to write")
      ->check(OneOf({"icpc", "icpc-2025-09", "boca", "cms"}))
      ->required();
  AddOption(command, "--out", "PATH", arguments.out,
            "A new folder, or a new file that ends in .zip")
      ->required();
}

}  // namespace

void AddExportCommand(CommandSet& commands) {
  commands.Add({"export", "Write a problem or a contest in another judge's format",
                "juiz export bits --format icpc --out bits.zip"},
               DefineExport, Export);
}

}  // namespace juiz::client
