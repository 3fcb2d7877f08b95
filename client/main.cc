// The command line of `juiz`.

#include <fcntl.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "client/commands.h"
#include "client/connection.h"
#include "client/interruption.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz::client {
namespace {

constexpr char kIdOrPath[] = "A problem's id or, with a slash or a dot, a package's path";

using Command = absl::StatusOr<Exit> (*)(Connection&, const Arguments&);

struct CommandLine {
  Command command = nullptr;
  Connection::Options server;
  Arguments arguments;
};

CLI::App& AddCommand(CLI::App& app, CommandLine& line, Command command, const char* name,
                     const char* purpose, const std::string& example) {
  CLI::App& added = *app.add_subcommand(name, purpose);
  added.footer("Example: " + example);
  added.callback([&line, command] { line.command = command; });
  return added;
}

void AddCommonFlags(CLI::App& app, CommandLine& line) {
  app.add_option("--server", line.server.address,
                 "HOST:PORT, https://HOST:PORT or unix:PATH; without it, a private server runs")
      ->type_name("ADDR");
  app.add_option("--ca", line.server.ca_file, "The certificate authority to trust for https://")
      ->type_name("FILE");
  app.add_option("--token-file", line.server.token_file, "Holds the token, in place of JUIZ_TOKEN")
      ->type_name("FILE");
  app.add_option("--data", line.server.data_folder, "The private server's data folder")
      ->type_name("DIR");
  app.add_flag("--json", line.arguments.json, "Print JSON Lines");
}

CLI::Option* AddProblem(CLI::App& app, Arguments& arguments, const char* meaning) {
  return app.add_option("PROBLEM", arguments.problem, meaning)->type_name("");
}

void AddLimitFlags(CLI::App& app, v1::Limits& limits) {
  app.add_option_function<double>(
         "--time-limit", [&](double seconds) { limits.set_time_seconds(seconds); },
         "CPU time for each test")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 3600.0).description(""));
  app.add_option_function<int>(
         "--memory-limit", [&](int mib) { limits.set_memory_bytes(mib * kMiB); },
         "Memory for each test")
      ->type_name("MIB")
      ->check(CLI::Range(1, 65536).description(""));
  app.add_option_function<int>(
         "--output-limit", [&](int mib) { limits.set_output_bytes(mib * kMiB); },
         "Output for each test")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1024).description(""));
}

CLI::Option* AddSolverFlags(CLI::App& app, Arguments& arguments) {
  AddLimitFlags(app, arguments.limits);
  return app.add_option("--solver", arguments.solver, "Another of the plugin's solvers")
      ->type_name("NAME");
}

CLI::Option* AddTests(CLI::App& app, Arguments& arguments) {
  AddProblem(app, arguments, kIdOrPath)->required();
  return app
      .add_option("TESTS", arguments.files,
                  "Files, folders and archives; or the problem's own tests")
      ->type_name("");
}

// Gives the flag --source.
CLI::Option* AddSolution(CLI::App& app, Arguments& arguments) {
  CLI::Option* source =
      app.add_option("--source", arguments.sources, "A program to judge; repeat it for more files")
          ->type_name("FILE")
          ->allow_extra_args(false);
  app.add_option("--language", arguments.language, "Its language, if not that of its extension")
      ->type_name("ID")
      ->needs(source);
  AddSolverFlags(app, arguments)->excludes(source);
  return source;
}

CLI::Option* AddReference(CLI::App& app, Arguments& arguments) {
  return app
      .add_option("--reference", arguments.references,
                  "A program that gives the answers, in place of the problem's own")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

std::vector<CLI::Option*> AddShrinkFlags(CLI::App& app, Arguments& arguments) {
  return {AddReference(app, arguments),
          app.add_option_function<double>(
                 "--shrink-time", [&](double seconds) { arguments.shrink_seconds = seconds; },
                 "The most that shrinking may take: 30, or 10 for a timeout")
              ->type_name("SECONDS")
              ->check(CLI::Range(0.0, 3600.0).description("")),
          app.add_option("--save", arguments.save_file, "Write the smallest failing input there")
              ->type_name("FILE")};
}

void AddInputFlags(CLI::App& app, Arguments& arguments) {
  AddProblem(app, arguments, kIdOrPath)->required();
  v1::Inputs& inputs = arguments.inputs;
  inputs.set_seed(1);
  app.add_option_function<uint64_t>(
         "--seed", [&](uint64_t seed) { inputs.set_seed(seed); }, "Picks the inputs; 1 by default")
      ->type_name("N");
  const auto add_size = [&](const char* flag, void (v1::Inputs::*set)(uint32_t),
                            const char* meaning) {
    return app
        .add_option_function<int>(
            flag, [&inputs, set](int size) { (inputs.*set)(size); }, meaning)
        ->type_name("N")
        ->check(CLI::Range(0, 100).description(""));
  };
  CLI::Option* size =
      add_size("--size", &v1::Inputs::set_size, "From 0, for tiny inputs, to 100, for the largest");
  add_size("--max-size", &v1::Inputs::set_max_size, "Vary the size, up to this")->excludes(size);
  app.add_option_function<std::string>(
         "--generator", [&](const std::string& name) { inputs.set_generator(Printable(name)); },
         "Use only this one of the plugin's generators, or only `schema`")
      ->type_name("NAME");
}

void DefineGenerate(CLI::App& gen, Arguments& arguments) {
  AddInputFlags(gen, arguments);
  gen.add_option("--count", arguments.count, "How many, growing from tiny to the largest")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""));
  CLI::Option* out = gen.add_option("--out", arguments.out_folder, "Write them there, with answers")
                         ->type_name("DIR");
  gen.add_flag("--no-answers", arguments.no_answers, "Write the inputs alone")->needs(out);
  AddReference(gen, arguments)->needs(out);
}

void DefineStress(CLI::App& stress, Arguments& arguments) {
  AddInputFlags(stress, arguments);
  AddSolution(stress, arguments);
  stress.add_option("--tests", arguments.count, "Stop after this many tests")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  stress.add_option("--time", arguments.seconds, "Stop after this long; 10 with no --tests")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e7).description(""));
  AddShrinkFlags(stress, arguments);
}

void DefineShrink(CLI::App& shrink, Arguments& arguments) {
  AddProblem(shrink, arguments, kIdOrPath)->required();
  shrink.add_option("INPUT", arguments.path, "An input that the solution fails")
      ->type_name("")
      ->required();
  AddSolution(shrink, arguments);
  AddShrinkFlags(shrink, arguments);
}

void DefineTest(CLI::App& test, Arguments& arguments) {
  CLI::Option* tests = AddTests(test, arguments);
  CLI::Option* source = AddSolution(test, arguments);
  test.add_option("--write-answers", arguments.answers_folder, "Save the solver's answers there")
      ->type_name("DIR")
      ->needs(tests)
      ->excludes(source);
  test.add_option("--junit", arguments.junit_file, "Also save the results as JUnit XML")
      ->type_name("FILE");
  test.add_flag("--stop-on-failure", arguments.stop_on_failure, "Skip the tests after a failure");
  test.add_flag("--verbose", arguments.verbose, "Print a line for every test");
  CLI::Option* shrink =
      test.add_flag("--shrink", arguments.shrink, "Shrink the first test that fails");
  for (CLI::Option* flag : AddShrinkFlags(test, arguments)) flag->needs(shrink);
}

void DefineSubmit(CLI::App& submit, Arguments& arguments) {
  AddProblem(submit, arguments, "An id or a package's path; with --input it may be left out")
      ->required();
  submit.add_option("FILE", arguments.sources, "The program; its main file first")->type_name("");
  submit.add_option("--language", arguments.language, "Its language, if not that of its extension")
      ->type_name("ID");
  submit.add_flag("--no-wait", arguments.no_wait, "Print only the id, and do not wait");
  submit.add_flag("--stop-on-failure", arguments.stop_on_failure, "Skip the tests after a failure");
  submit
      .add_option("--key", arguments.idempotency_key,
                  "Submitting again with this key makes no second submission")
      ->type_name("TEXT");
  submit.add_option("--webhook", arguments.webhook_url, "Where the server is to post the verdict")
      ->type_name("URL");
  submit.option_defaults()->group("With your own test");
  CLI::Option* input =
      submit.add_option("--input", arguments.input_file, "Run on this input, and show the output")
          ->type_name("FILE");
  submit.add_option("--answer", arguments.answer_file, "Compare the output with this")
      ->type_name("FILE")
      ->needs(input);
  AddLimitFlags(submit, arguments.limits);
  submit.option_defaults()->group("Options");
}

void AddFilterFlags(CLI::App& app, Arguments& arguments) {
  app.add_option("--problem", arguments.problem, "Only those for this problem")->type_name("ID");
  app.add_option("--state", arguments.state, "queued, judging, done or cancelled")
      ->type_name("STATE");
  app.add_option("--verdict", arguments.verdict, "Such as accepted or wrong-answer")
      ->type_name("VERDICT");
  app.add_option("--language", arguments.language, "Only those in this language")->type_name("ID");
  app.add_option("--owner", arguments.owner, "Only those of this token's name")->type_name("NAME");
}

void DefineSubmissions(CLI::App& app, CommandLine& line) {
  Arguments& arguments = line.arguments;
  const auto add_id = [&](CLI::App& command) {
    return command.add_option("ID", arguments.submission, "A submission's id")->type_name("");
  };
  DefineSubmit(AddCommand(app, line, Submit, "submit", "Store a program, and wait for its verdict",
                          "juiz submit bits bits.cpp"),
               arguments);

  CLI::App& status =
      AddCommand(app, line, Status, "status", "Show a submission", "juiz status \"$id\" --wait");
  add_id(status)->required();
  status.add_flag("--wait", arguments.wait, "Follow it until it is done");

  CLI::App& list =
      AddCommand(app, line, Submissions, "submissions", "List submissions, the newest first",
                 "juiz submissions --problem bits --verdict wrong-answer");
  AddFilterFlags(list, arguments);
  list.add_option("--limit", arguments.most_listed, "How many; 0 is all")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber.description(""));

  add_id(AddCommand(app, line, Cancel, "cancel", "Cancel a submission that has no verdict yet",
                    "juiz cancel \"$id\""))
      ->required();

  CLI::App& rejudge = AddCommand(app, line, Rejudge, "rejudge",
                                 "Judge submissions again, keeping their earlier results",
                                 "juiz rejudge --problem bits");
  add_id(rejudge);
  AddFilterFlags(rejudge, arguments);
  rejudge.add_flag("--all", arguments.all, "Every submission that was not cancelled");
}

void Define(CLI::App& app, CommandLine& line) {
  Arguments& arguments = line.arguments;
  app.set_version_flag("--version", "juiz " JUIZ_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Example: juiz test bits --source bits.cpp\n\n"
      "Exit status: 0 accepted or done; 1 another verdict; 2 a wrong call or an unusable "
      "file;\n3 the judge or the connection failed.");

  AddProblem(AddCommand(app, line, Problems, "problems", "List the problems, or describe one",
                        "juiz problems bits"),
             arguments, kIdOrPath);

  CLI::App& solve = AddCommand(app, line, Solve, "solve", "Print the answer to one input",
                               "echo 4 2 | juiz solve bits");
  AddProblem(solve, arguments, "A problem's id")->required();
  solve
      .add_option_function<std::string>(
          "FILE", [&](const std::string& file) { arguments.files = {file}; },
          "The input; or standard input")
      ->type_name("");
  AddSolverFlags(solve, arguments);

  DefineTest(AddCommand(app, line, Test, "test", "Judge a program or a solver on tests",
                        "juiz test visita tests.zip --source visita.cpp"),
             arguments);
  AddTests(AddCommand(app, line, Validate, "validate", "Check inputs against the problem's rules",
                      "juiz validate visita tests/*.in"),
           arguments);

  DefineGenerate(
      AddCommand(app, line, Generate, "gen", "Make valid inputs from the problem's schema",
                 "juiz gen visita --count 20 --out tests"),
      arguments);
  DefineStress(
      AddCommand(app, line, Stress, "stress", "Find the smallest input that breaks a solution",
                 "juiz stress zip --source zip.cpp"),
      arguments);
  DefineShrink(AddCommand(app, line, Shrink, "shrink", "Reduce an input that a solution fails",
                          "juiz shrink visita big.in --source visita.cpp --save small.in"),
               arguments);

  CLI::App& import = AddCommand(app, line, Import, "import", "Store a package as a problem",
                                "juiz import maze.zip --id maze");
  import.add_option("PATH", arguments.path, "A folder or an archive")->type_name("")->required();
  import.add_option("--id", arguments.problem, "The problem's id, if not the package's name")
      ->type_name("ID");
  AddProblem(
      AddCommand(app, line, Delete, "delete", "Remove an imported problem", "juiz delete maze"),
      arguments, "Its id")
      ->required();

  CLI::App& verify =
      AddCommand(app, line, Verify, "verify",
                 "Check the tests and jury submissions of a problem, or a folder of them",
                 "juiz verify ./contest --html report.html");
  AddProblem(verify, arguments, "An id, or the path of a package or of a folder of packages")
      ->required();
  verify.add_option("--html", arguments.html_file, "Write a report as one page")->type_name("FILE");
  DefineSubmissions(app, line);
  CLI::App& start = AddCommand(app, line, nullptr, "new", "Start a working problem in a new folder",
                               "juiz new maze");
  start.add_option("ID", arguments.path, "Its id, or a path that ends in it")
      ->type_name("")
      ->required();
  start.add_flag("--plugin", arguments.with_plugin, "Add a solver plugin, and its CMakeLists.txt");
  AddCommand(app, line, Doctor, "doctor", "Show what is enforced here, and which languages work",
             "juiz doctor");

  AddCommonFlags(app, line);
  for (CLI::App* command : app.get_subcommands({})) AddCommonFlags(*command, line);
}

Exit Conclude(const absl::StatusOr<Exit>& result) {
  absl::Status status = result.status();
  if (!std::cout.flush()) status.Update(absl::InvalidArgumentError("cannot write the results"));
  if (status.ok()) return *result;
  std::cerr << "juiz: " << PrintableLines(status.message()) << '\n';
  const bool is_callers = absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
                          absl::IsAlreadyExists(status) || absl::IsUnauthenticated(status) ||
                          absl::IsPermissionDenied(status);
  return is_callers ? Exit::kWrongCall : Exit::kJudgeFailed;
}

Exit Main(int argc, char** argv) {
  CLI::App app("Judges solutions to programming-contest problems.", "juiz");
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  CommandLine line{.server = {.address = variable("JUIZ_SERVER"),
                              .ca_file = variable("JUIZ_CA"),
                              .token = variable("JUIZ_TOKEN")}};
  Define(app, line);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "juiz: " + Printable(error.what()) + "\nRun with --help for the usage.\n";
  });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::kDone : Exit::kWrongCall;
  }
  if (app.got_subcommand("new")) return Conclude(New(line.arguments));
  if (line.command == nullptr) {
    std::cerr << app.help();
    return Exit::kWrongCall;
  }

  for (const CLI::App* level : {&app, app.get_subcommands().front()}) {
    for (const char* flag : {"--server", "--ca", "--token-file", "--data"}) {
      for (const std::string& value : level->get_option(flag)->results()) {
        line.arguments.server_flags.emplace_back(flag, value);
      }
    }
  }
  const auto connection = Connection::Open(line.server);
  if (!connection.ok()) return Conclude(connection.status());
  const absl::StatusOr<Exit> result = line.command(**connection, line.arguments);
  if (absl::IsUnavailable(result.status()) && (*connection)->RefusedToStart())
    return Exit::kWrongCall;
  return Conclude(result);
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
