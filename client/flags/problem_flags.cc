// The commands that look after problems, and the machine.

#include "client/commands/build.h"
#include "client/commands/commands.h"
#include "client/commands/export.h"
#include "client/flags/command_set.h"

namespace juiz::client {
namespace {

constexpr char kProblemOrContest[] = "An id, or the path of a package or of a folder of packages";

void DefineProblems(CLI::App& command, ProblemsArguments& arguments) {
  AddProblem(command, arguments.problem)->required(false);
}

void DefineNew(CLI::App& command, NewArguments& arguments) {
  AddOption(command, "ID", "DIR", arguments.path, "Its id, or a path that ends in it")->required();
  std::vector<CLI::Option*> starters = {command.add_flag(
      "--plugin", arguments.with_plugin, "Add a solver plugin, and its CMakeLists.txt")};
  const auto add_variant = [&](const std::string& name, const char* meaning) {
    CLI::Option* flag = command.add_flag_callback(
        "--" + name, [&arguments, name] { arguments.variant = name; }, meaning);
    for (CLI::Option* other : starters) flag->excludes(other);
    starters.push_back(flag);
  };
  add_variant("checker", "Start a problem that has several right answers");
  add_variant("interactor", "Start an interactive problem");
  add_variant("subtasks", "Start a problem whose groups of tests earn points");
}

void DefineBuild(CLI::App& command, BuildArguments& arguments) {
  AddOption(command, "PATH", "DIR", arguments.path, "The folder of a problem or of a contest")
      ->required();
  command.add_flag("--rebuild", arguments.rebuild, "Also make the tests that are up to date");
}

void DefineVerify(CLI::App& command, VerifyArguments& arguments) {
  AddProblem(command, arguments.problem, kProblemOrContest);
  AddOption(command, "--html", "FILE", arguments.html_file, "Write a report as one page");
}

void DefineExport(CLI::App& command, ExportArguments& arguments) {
  AddProblem(command, arguments.problem, kProblemOrContest);
  AddOption(command, "--format", "FORMAT", arguments.format, "The format to write")
      ->check(OneOf({"icpc", "icpc-2025-09", "boca", "cms"}))
      ->required();
  AddOption(command, "--out", "PATH", arguments.out,
            "A new folder, or a new file that ends in .zip")
      ->required();
}

void DefineImport(CLI::App& command, ImportArguments& arguments) {
  AddOption(command, "PATH", "PATH", arguments.path, "A folder or an archive")->required();
  AddOption(command, "--id", "ID", arguments.id, "The problem's id, if not the package's name");
}

void DefineDelete(CLI::App& command, DeleteArguments& arguments) {
  AddProblem(command, arguments.id, "Its id");
}

void DefineDoctor(CLI::App& command, DoctorArguments& arguments) {
  AddOption(command, "LANGUAGE", "ID", arguments.languages,
            "Test only these, or say how to install them");
  command.add_flag("--all", arguments.all, "Test every language, which can take minutes");
}

}  // namespace

void AddProblemCommands(CommandSet& commands) {
  commands.Add({"problems", "List the problems, or describe one", "juiz problems bits"},
               DefineProblems, Problems);
  commands.Add({"new", "Start a working problem in a new folder", "juiz new maze"}, DefineNew, New);
  commands.Add(
      {"build", "Make the tests that generators/generators.yaml lists", "juiz build ./maze"},
      DefineBuild, Build);
  commands.Add({"verify", "Check the tests and jury submissions of a problem or a contest",
                "juiz verify ./contest --html report.html"},
               DefineVerify, Verify);
  commands.Add({"export", "Write a problem or a contest in another judge's format",
                "juiz export bits --format icpc --out bits.zip"},
               DefineExport, Export);
  commands.Add({"import", "Store a package as a problem", "juiz import maze.zip --id maze"},
               DefineImport, Import);
  commands.Add({"delete", "Remove an imported problem", "juiz delete maze"}, DefineDelete, Delete);
  commands.Add({"doctor", "Show what is enforced here, and which languages work", "juiz doctor"},
               DefineDoctor, Doctor);
}

}  // namespace juiz::client
