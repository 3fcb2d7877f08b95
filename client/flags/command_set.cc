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
    command.add_option_function<std::string>(flag, take, meaning)->type_name(type)->group(kGroup);
  };
  Connection::Options& server = common_.server;
  add("--server", "ADDR", server.address,
      "HOST:PORT, https://HOST:PORT or unix:PATH; with none, a private one [$JUIZ_SERVER]");
  add("--ca", "FILE", server.ca_file, "The certificate authority to trust for https:// [$JUIZ_CA]");
  add("--token-file", "FILE", server.token_file, "Holds the token, in place of $JUIZ_TOKEN");
  add("--data", "DIR", server.data_folder, "The private server's data folder [$JUIZ_DATA]");
  command.add_flag("--json", common_.json, "Print JSON Lines")->group(kGroup);
}

void CommandSet::Choose(Command<CommonArguments> command) { chosen_ = std::move(command); }

void CommandSet::Choose(Command<Session> command) {
  chosen_ = [command = std::move(command)](const CommonArguments& common) {
    return WithSession(common, command);
  };
}

CLI::Option* AddProblem(CLI::App& command, std::string& problem, const char* meaning) {
  return command.add_option("PROBLEM", problem, meaning)->type_name(kProblemType)->required();
}

CLI::Option* AddLanguage(CLI::App& command, std::string& language) {
  return command.add_option("--language", language, "Its language, if not that of its extension")
      ->type_name("ID");
}

void AddLimits(CLI::App& command, v1::Limits& limits) {
  command
      .add_option_function<double>(
          "--time-limit", [&](double seconds) { limits.set_time_seconds(seconds); },
          "CPU time for each test")
      ->type_name("SECONDS")
      ->check(Number(0.001, 3600, " seconds"));
  command
      .add_option_function<int>(
          "--memory-limit", [&](int mib) { limits.set_memory_bytes(mib * kMiB); },
          "Memory for each test")
      ->type_name("MIB")
      ->check(WholeNumber(1, 65536, " MiB"));
  command
      .add_option_function<int>(
          "--output-limit", [&](int mib) { limits.set_output_bytes(mib * kMiB); },
          "Output for each test")
      ->type_name("MIB")
      ->check(WholeNumber(1, 1024, " MiB"));
}

}  // namespace juiz::client
