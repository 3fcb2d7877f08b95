// The commands that run a solution, or make or check its tests.

#include "client/commands/commands.h"
#include "client/flags/command_set.h"
#include "client/transfer/packages.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

CLI::Option* AddSolver(CLI::App& command, std::string& solver) {
  return AddOption(command, "--solver", kSolverType, solver, "Another of the plugin's solvers");
}

CLI::Option* AddTests(CLI::App& command, std::vector<std::string>& tests) {
  return AddOption(command, "TESTS", "PATH", tests,
                   "Files, folders and archives; or the problem's own tests");
}

CLI::Option* AddSourceFiles(CLI::App& command, const char* flag, SourceFiles& files,
                            const char* meaning) {
  return AddOption(command, flag, "FILE", files.paths, meaning)->allow_extra_args(false);
}

// Returns the flag --source, which other flags exclude.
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
  const auto set_time = [&](double seconds) { arguments.shrink_seconds = seconds; };
  return {AddReference(command, arguments.reference),
          AddSetter<double>(command, "--shrink-time", "SECONDS", set_time,
                            "The most that shrinking may take: 30, or 10 for a timeout")
              ->check(Number(0, 3600)),
          AddOption(command, "--save", "FILE", arguments.save_file,
                    "Write the smallest failing input there")};
}

void AddInputs(CLI::App& command, v1::Inputs& inputs, SourceFiles& generator) {
  inputs.set_seed(1);
  const auto set_seed = [&](uint64_t seed) { inputs.set_seed(seed); };
  AddSetter<uint64_t>(command, "--seed", "N", set_seed, "Picks the inputs [1]")
      ->check(WholeNumber(0, UINT64_MAX));
  const auto add_size = [&](const char* flag, auto setter, const char* meaning) {
    return AddSetter<int>(command, flag, "N", std::bind_front(setter, &inputs), meaning)
        ->check(WholeNumber(0, 100));
  };
  CLI::Option* size =
      add_size("--size", &v1::Inputs::set_size, "From 0, for tiny inputs, to 100, for the largest");
  add_size("--max-size", &v1::Inputs::set_max_size, "Vary the size, up to this")->excludes(size);
  const auto set_group = [&](const std::string& name) { inputs.set_group(Printable(name)); };
  AddSetter<std::string>(command, "--group", "NAME", set_group,
                         "Also obey the rules of this group of the schema");
  const auto set_most = [&](uint64_t mebibytes) { inputs.set_max_bytes(mebibytes * kMiB); };
  AddSetter<uint64_t>(command, "--input-limit", "MIB", set_most,
                      "The most that an input from the schema may take [32]")
      ->check(WholeNumber(1, 1024));
  const auto set_generator = [&](const std::vector<std::string>& words) {
    if (words.size() == 1 && !IsPath(words[0])) {
      inputs.set_generator(Printable(words[0]));
    } else {
      generator.paths = words;
    }
  };
  AddSetter<std::vector<std::string>>(
      command, "--generator", "FILE", set_generator,
      "A program that takes a seed and a size; or one of the plugin's generators, or `schema`")
      ->allow_extra_args(false);
}

// Returns the flags that replace the problem's way of checking.
std::vector<CLI::Option*> AddChecking(CLI::App& command, CheckingArguments& arguments) {
  AddOption(command, "--wall-limit", "SECONDS", arguments.wall_seconds,
            "How long each run may last")
      ->check(Number(0.001, 3600, " seconds"));
  const auto comparison = [&]() -> v1::Comparison& {
    return arguments.comparison ? *arguments.comparison : arguments.comparison.emplace();
  };
  const auto set_kind = [=](const std::string& kind) {
    comparison().set_kind(kind == "exact"    ? v1::Comparison::KIND_EXACT
                          : kind == "tokens" ? v1::Comparison::KIND_TOKENS
                                             : v1::Comparison::KIND_LINES);
  };
  const auto add_tolerance = [&](const char* flag, bool absolute, bool relative,
                                 const char* meaning) {
    const auto set = [=](double tolerance) {
      if (absolute) comparison().set_absolute_tolerance(tolerance);
      if (relative) comparison().set_relative_tolerance(tolerance);
    };
    return AddSetter<double>(command, flag, "X", set, meaning)->check(Number(0, 1e18));
  };
  std::vector<CLI::Option*> flags = {
      AddSetter<std::string>(command, "--compare", "KIND", set_kind,
                             "How outputs are compared [lines]")
          ->check(OneOf({"lines", "tokens", "exact"})),
      command.add_flag_callback(
          "--ignore-case", [=] { comparison().set_ignore_case(true); },
          "Take capitals for small letters"),
      add_tolerance("--tolerance", true, true,
                    "Accept numbers within this absolute or relative error"),
      add_tolerance("--absolute-tolerance", true, false,
                    "Accept numbers within this absolute error"),
      add_tolerance("--relative-tolerance", false, true,
                    "Accept numbers within this relative error")};
  CLI::Option* checker = AddSourceFiles(command, "--checker", arguments.checker,
                                        "A program that checks outputs; repeat it for more files");
  for (CLI::Option* flag : flags) flag->excludes(checker);
  flags.push_back(checker);
  flags.push_back(AddOption(command, "--checker-convention", "NAME", arguments.convention,
                            "How it is called [icpc]")
                      ->check(OneOf({"icpc", "testlib", "cms"}))
                      ->needs(checker));
  for (CLI::Option* flag : flags) flag->group("In place of the problem's own checking");
  return flags;
}

void DefineTest(CLI::App& command, TestArguments& arguments) {
  AddProblem(command, arguments.problem);
  CLI::Option* tests = AddTests(command, arguments.tests);
  CLI::Option* source = AddSolution(command, arguments);
  AddOption(command, "--write-answers", "DIR", arguments.answers_folder,
            "Save the outputs on TESTS there, as answers")
      ->needs(tests);
  command
      .add_flag("--sanitize", arguments.sanitize,
                "Find memory errors and undefined behaviour in C or C++")
      ->needs(source);
  command.add_flag("--transcript", arguments.transcript,
                   "Show what was said in each interactive test that fails");
  AddOption(command, "--junit", "FILE", arguments.junit_file, "Also save the results as JUnit XML");
  command.add_flag("--stop-on-failure", arguments.stop_on_failure,
                   "Skip the tests after a failure");
  command.add_flag("--verbose", arguments.verbose, "Print a line for every test");
  CLI::Option* shrink =
      command.add_flag("--shrink", arguments.shrink, "Shrink the first test that fails")
          ->excludes("--sanitize");
  AddOutputs(command, arguments.outputs)->excludes(tests)->excludes(shrink)->excludes("--solver");
  for (CLI::Option* flag : AddShrinking(command, arguments))
    flag->needs(shrink)->group("With --shrink");
  for (CLI::Option* flag : AddChecking(command, arguments.checking)) flag->excludes(shrink);
}

void DefineGrade(CLI::App& command, GradeArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddOption(command, "FOLDER", "PATH", arguments.folder,
            "A folder or a zip, with a file or a folder for each student")
      ->required();
  AddOption(command, "--csv", "FILE", arguments.csv_file, "Save the marks for a spreadsheet");
  AddOption(command, "--feedback", "DIR", arguments.feedback_folder,
            "Write each student's first failed test there");
  AddOption(command, "--names", "PART", arguments.names,
            "Which part of a file's name \"A - B\" is the student's")
      ->check(OneOf({"first", "last", "whole"}));
  AddOption(command, "--main", "NAME", arguments.main_file,
            "The main file of a student who handed in several");
  AddLanguage(command, arguments.language)
      ->description("Every program's language, if not that of its extension");
  AddLimits(command, arguments.limits);
  AddChecking(command, arguments.checking);
}

void DefineSolve(CLI::App& command, SolveArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddOption(
      command, "INPUTS", "PATH", arguments.inputs,
      "The input, or standard input; to write answers, files and folders, or the package's tests");
  CLI::Option* source = AddSourceFiles(command, "--source", arguments.source,
                                       "A program that answers, in place of the problem's own");
  AddLanguage(command, arguments.source.language)->needs(source);
  AddSolver(command, arguments.solver)->excludes(source);
  command.add_flag("--write", arguments.write, "Save an answer beside each input that has none");
  command.add_flag("--overwrite", arguments.overwrite,
                   "As --write, but also replace the answers that are there");
  AddLimits(command, arguments.limits);
}

void DefineValidate(CLI::App& command, ValidateArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddTests(command, arguments.tests);
  command.add_flag("--strict", arguments.strict,
                   "Also refuse loose spacing, CRLF, leading zeros and the like");
}

void DefineGenerate(CLI::App& command, GenerateArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddInputs(command, arguments.inputs, arguments.generator);
  AddOption(command, "--count", "N", arguments.count, "How many, growing from tiny to the largest")
      ->check(WholeNumber(1, 1'000'000));
  CLI::Option* out =
      AddOption(command, "--out", "DIR", arguments.out_folder, "Write them there, with answers");
  command.add_flag("--no-answers", arguments.no_answers, "Write the inputs alone")->needs(out);
  AddReference(command, arguments.reference)->needs(out);
}

void DefineStress(CLI::App& command, StressArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddSolution(command, arguments);
  AddInputs(command, arguments.inputs, arguments.generator);
  AddOption(command, "--tests", "N", arguments.tests, "Stop after this many tests")
      ->check(WholeNumber(1, 1'000'000'000));
  AddOption(command, "--time", "SECONDS", arguments.seconds,
            "Stop after this long; 10 with no --tests")
      ->check(Number(0.001, 1e7));
  AddShrinking(command, arguments);
}

void DefineShrink(CLI::App& command, ShrinkArguments& arguments) {
  AddProblem(command, arguments.problem);
  AddOption(command, "INPUT", "FILE", arguments.input_file, "An input that the solution fails")
      ->required();
  AddSolution(command, arguments);
  AddShrinking(command, arguments);
}

}  // namespace

void AddJudgingCommands(CommandSet& commands) {
  commands.Add({"test", "Judge a program or a solver on tests",
                "juiz test visita tests.zip --source visita.cpp"},
               DefineTest, Test);
  commands.Add({"grade", "Mark the programs of a class",
                "juiz grade ./tests submissions.zip --csv marks.csv --feedback feedback"},
               DefineGrade, Grade);
  commands.Add({"solve", "Print the answer to an input, or save the answers of tests",
                "echo 4 2 | juiz solve bits"},
               DefineSolve, Solve);
  commands.Add(
      {"validate", "Check inputs against the problem's rules", "juiz validate visita tests/*.in"},
      DefineValidate, Validate);
  commands.Add({"gen", "Make valid inputs from a schema or with a generator",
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
