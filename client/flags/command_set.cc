#include "client/flags/command_set.h"

#include <cstdlib>

#include "client/report/terminal.h"
#include "services/base/units.h"

namespace juiz::client {

CommandSet::CommandSet(CLI::App& program) : program_(program) {
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  common_.server = {.address = variable("JUIZ_SERVER"),
                    .ca_file = variable("JUIZ_CA"),
                    .token = variable("JUIZ_TOKEN")};
  SetUpProgram(program,
               "juiz test bits --source bits.cpp\n\n"
               "Exit status: 0 accepted or done; 1 another verdict; 2 a wrong call or an unusable "
               "file;\n3 the judge or the connection failed.");
  program.require_subcommand(0, 1);
  AddCommonFlags(program);
  AddJudgingCommands(*this);
  AddProblemCommands(*this);
  AddSubmissionCommands(*this);
}

void CommandSet::AddCommonFlags(CLI::App& command) {
  constexpr char kGroup[] = "For every command";
  const auto add = [&](const char* flag, const char* type, std::string& value,
                       const char* meaning) {
    const auto take = [this, flag, &value](const std::string& given) {
      value = given;
      absl::StrAppend(&common_.server_flags, " ", flag, " ", ShellWord(given));
    };
    return AddSetter<std::string>(command, flag, type, take, meaning)->group(kGroup);
  };
  Connection::Options& server = common_.server;
  add("--server", "ADDR", server.address,
      "HOST:PORT, https://HOST:PORT or unix:PATH; with none, a private one [$JUIZ_SERVER]");
  add("--ca", "FILE", server.ca_file, "The certificate authority to trust for https:// [$JUIZ_CA]");
  add("--token-file", "FILE", server.token_file, "Holds the token, in place of $JUIZ_TOKEN");
  add("--data", "DIR", server.data_folder, "The private server's data folder [$JUIZ_DATA]");
  add("--sandbox", "MODE", server.sandbox, "The private server's sandbox [$JUIZ_SANDBOX]")
      ->check(OneOf({"auto", "namespaces", "landlock"}));
  command.add_flag("--json", common_.json, "Print JSON Lines")->group(kGroup);
}

CLI::Option* AddProblem(CLI::App& command, std::string& problem, const char* meaning) {
  return AddOption(command, "PROBLEM", kProblemType, problem, meaning)->required();
}

CLI::Option* AddOutputs(CLI::App& command, std::vector<std::string>& paths) {
  return AddOption(command, "--outputs", "PATH", paths,
                   "For an output-only problem: files, folders and zips");
}

CLI::Option* AddLanguage(CLI::App& command, std::string& language) {
  return AddOption(command, "--language", "ID", language,
                   "Its language, if not that of its extension");
}

void AddLimits(CLI::App& command, v1::Limits& limits) {
  const auto set_time = [&](double seconds) { limits.set_time_seconds(seconds); };
  AddSetter<double>(command, "--time-limit", "SECONDS", set_time, "CPU time for each test")
      ->check(Number(0.001, 3600, " seconds"));
  const auto set_memory = [&](int mib) { limits.set_memory_bytes(mib * kMiB); };
  AddSetter<int>(command, "--memory-limit", "MIB", set_memory, "Memory for each test")
      ->check(WholeNumber(1, 65536, " MiB"));
  const auto set_output = [&](int mib) { limits.set_output_bytes(mib * kMiB); };
  AddSetter<int>(command, "--output-limit", "MIB", set_output, "Output for each test")
      ->check(WholeNumber(1, 1024, " MiB"));
}

}  // namespace juiz::client
