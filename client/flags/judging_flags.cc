// The commands that run a solution, or make or check its tests.

#include "client/commands/gen.h"
#include "client/commands/solve.h"
#include "client/commands/stress.h"
#include "client/commands/test.h"
#include "client/flags/command_set.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

CLI::Option* AddSolver(CLI::App& command, std::string& solver) {
  return command.add_option("--solver", solver, "Another of the plugin's solvers")
      ->type_name(kSolverType);
}

CLI::Option* AddTests(CLI::App& command, std::vector<std::string>& tests) {
  return command
      .add_option("TESTS", tests, "Files, folders and archives; or the problem's own tests")
      ->type_name("PATH");
}

CLI::Option* AddSourceFiles(CLI::App& command, const char* flag, SourceFiles& files,
                            const char* meaning) {
  return command.add_option(flag, files.paths, meaning)->type_name("FILE")->allow_extra_args(false);
}

// Gives the flag --source.
CLI::Option* AddSolution(CLI::App& command, MatchupArguments& arguments) {
  CLI::Option* source = AddSourceFiles(command, "--source", arguments.source,
                                       "A program to judge; repeat it for more files");
  AddLanguage(command, arguments.source.language)->needs(source);
  AddSolver(command, arguments.solver)->excludes(source);
  AddLimits(command, arguments.limits);
  return source;
}

CLI::Option* AddReference(CLI::App& command, SourceFiles& reference) {
  return AddSourceFiles(command, "--reference", reference,
                        "A program that gives the answers, in place of the problem's own");
}

std::vector<CLI::Option*> AddShrinking(CLI::App& command, MatchupArguments& arguments) {
  return {
      AddReference(command, arguments.reference),
      command
          .add_option_function<double>(
              "--shrink-time", [&](double seconds) { arguments.shrink_seconds = seconds; },
              "The most that shrinking may take: 30, or 10 for a timeout")
          ->type_name("SECONDS")
          ->check(Number(0, 3600)),
      command.add_option("--save", arguments.save_file, "Write the smallest failing input there")
          ->type_name("FILE")};
}

void AddInputs(CLI::App& command, v1::Inputs& inputs) {
  inputs.set_seed(1);
  command
      .add_option_function<uint64_t>(
          "--seed", [&](uint64_t seed) { inputs.set_seed(seed); }, "Picks the inputs [1]")
      ->type_name("N")
      ->check(WholeNumber(0, UINT64_MAX));
  const auto add_size = [&](const char* flag, void (v1::Inputs::*set)(uint32_t),
                            const char* meaning) {
    return command
        .add_option_function<int>(
            flag, [&inputs, set](int size) { (inputs.*set)(size); }, meaning)
        ->type_name("N")
        ->check(WholeNumber(0, 100));
  };
  CLI::Option* size =
      add_size("--size", &v1::Inputs::set_size, "From 0, for tiny inputs, to 100, for the largest");
  add_size("--max-size", &v1::Inputs::set_max_size, "Vary the size, up to this")->excludes(size);
  command
      .add_option_function<std::string>(
          "--generator", [&](const std::string& name) { inputs.set_generator(Printable(name)); },
          "Use only this one of the plugin's generators, or only `schema`")
      ->type_name("NAME");
}

void DefineTest(CLI::App& command, TestArguments& arguments) {
  AddProblem(command, arguments.problem);
  CLI::Option* tests = AddTests(command, arguments.tests);
  CLI::Option* source = AddSolution(command, arguments);
  command
      .add_option("--write-answers", arguments.answers_folder,
                  "Save the solver's answers to TESTS there")
      ->type_name("DIR")
      ->needs(tests)
      ->excludes(source);
  command.add_option("--junit", arguments.junit_file, "Also save the results as JUnit XML")
      ->type_name("FILE");
  command.add_flag("--stop-on-failure", arguments.stop_on_failure,
                   "Skip the tests after a failure");
  command.add_flag("--verbose", arguments.verbose, "Print a line for every test");
  CLI::Option* shrink =
      command.add_flag("--shrink", arguments.shrink, "Shrink the first test that fails");
  for (CLI::Option* flag : AddShrinking(command, arguments))
    flag->needs(shrink)->group("With --shrink");
}

void DefineSolve(CLI::App& command, SolveArguments& arguments) {
  AddProblem(command, arguments.problem, "The id of a problem that has a plugin");
  command.add_option("FILE", arguments.input_file, "The input; or standard input")
      ->type_name("FILE");
  AddSolver(command, arguments.solver);
  AddLimits(command, arguments.limits);
}

void DefineValidate(CLI::App& command, ValidateArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddTests(command, arguments.tests);
}

void DefineGenerate(CLI::App& command, GenerateArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddInputs(command, arguments.inputs);
  command.add_option("--count", arguments.count, "How many, growing from tiny to the largest")
      ->type_name("N")
      ->check(WholeNumber(1, 1'000'000));
  CLI::Option* out =
      command.add_option("--out", arguments.out_folder, "Write them there, with answers")
          ->type_name("DIR");
  command.add_flag("--no-answers", arguments.no_answers, "Write the inputs alone")->needs(out);
  AddReference(command, arguments.reference)->needs(out);
}

void DefineStress(CLI::App& command, StressArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddSolution(command, arguments);
  AddInputs(command, arguments.inputs);
  command.add_option("--tests", arguments.tests, "Stop after this many tests")
      ->type_name("N")
      ->check(WholeNumber(1, 1'000'000'000));
  command.add_option("--time", arguments.seconds, "Stop after this long; 10 with no --tests")
      ->type_name("SECONDS")
      ->check(Number(0.001, 1e7));
  AddShrinking(command, arguments);
}

void DefineShrink(CLI::App& command, ShrinkArguments& arguments) {
  AddProblem(command, arguments.problem);
  command.add_option("INPUT", arguments.input_file, "An input that the solution fails")
      ->type_name("FILE")
      ->required();
  AddSolution(command, arguments);
  AddShrinking(command, arguments);
}

}  // namespace

void AddJudgingCommands(CommandSet& commands) {
  commands.Add({"test", "Judge a program or a solver on tests",
                "juiz test visita tests.zip --source visita.cpp"},
               DefineTest, Test);
  commands.Add({"solve", "Print the answer to one input", "echo 4 2 | juiz solve bits"},
               DefineSolve, Solve);
  commands.Add(
      {"validate", "Check inputs against the problem's rules", "juiz validate visita tests/*.in"},
      DefineValidate, Validate);
  commands.Add({"gen", "Make valid inputs from the problem's schema",
                "juiz gen visita --count 20 --out tests"},
               DefineGenerate, Generate);
  commands.Add({"stress", "Find the smallest input that breaks a solution",
                "juiz stress zip --source zip.cpp"},
               DefineStress, Stress);
  commands.Add({"shrink", "Reduce an input that a solution fails",
                "juiz shrink visita big.in --source visita.cpp --save small.in"},
               DefineShrink, Shrink);
}

}  // namespace juiz::client
