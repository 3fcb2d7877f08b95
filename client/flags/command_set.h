// The command line of `juiz`.

#ifndef JUIZ_CLIENT_FLAGS_COMMAND_SET_H_
#define JUIZ_CLIENT_FLAGS_COMMAND_SET_H_

#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "client/session.h"
#include "services/base/cli/command_line.h"

namespace juiz::client {

// Every command, with its flags. Once `program` has parsed a command line, Run does as that says.
class CommandSet {
 public:
  struct Help {
    const char* name;
    const char* purpose;
    const char* example;
  };

  // `program` must outlive it.
  explicit CommandSet(CLI::App& program);
  CommandSet(const CommandSet&) = delete;
  CommandSet& operator=(const CommandSet&) = delete;

  // `define` binds the command's flags to its arguments. If `run` takes a Session, it gets a
  // server.
  template <typename Context, typename Arguments>
  void Add(const Help& help, void (*define)(CLI::App&, Arguments&),
           absl::StatusOr<Exit> (*run)(const Context&, const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = AddSubcommand(program_, help.name, help.purpose, help.example);
    define(command, *arguments);
    AddCommonFlags(command);
    command.callback([this, arguments, run] {
      chosen_ = [this, arguments, run] {
        if constexpr (std::is_same_v<Context, Session>) {
          return WithSession(common_, [&](const Session& with) { return run(with, *arguments); });
        } else {
          return run(common_, *arguments);
        }
      };
    });
  }

  // The settings from the environment, which flags override once they are parsed.
  const CommonArguments& common() const { return common_; }

  bool has_choice() const { return chosen_ != nullptr; }
  absl::StatusOr<Exit> Run() const { return chosen_(); }

 private:
  void AddCommonFlags(CLI::App& command);

  CLI::App& program_;
  CommonArguments common_;
  std::function<absl::StatusOr<Exit>()> chosen_;
};

void AddJudgingCommands(CommandSet& commands);
void AddProblemCommands(CommandSet& commands);
void AddSubmissionCommands(CommandSet& commands);

// The type names of the options whose values the server knows.
inline constexpr char kProblemType[] = "PROBLEM";
inline constexpr char kSolverType[] = "SOLVER";
inline constexpr char kSubmissionType[] = "SUBMISSION";

// Gets shell completions from the server that the typed flags name, or else from `server`. A server
// that fails gives no words, and one that is silent for a few seconds ends the program.
Completions LookUp(Connection::Options server, const std::string& type, const TypedValues& typed);

// Adds a flag or a positional argument whose value is shown in the help as `type`.
template <typename Value>
CLI::Option* AddOption(CLI::App& command, const char* name, const char* type, Value& value,
                       const char* meaning) {
  return command.add_option(name, value, meaning)->type_name(type);
}

// The same, for a value that is passed to `set`.
template <typename Value>
CLI::Option* AddSetter(CLI::App& command, const char* name, const char* type,
                       const std::function<void(const Value&)>& set, const char* meaning) {
  return command.add_option_function<Value>(name, set, meaning)->type_name(type);
}

// Flags that commands of several kinds take.

CLI::Option* AddProblem(
    CLI::App& command, std::string& problem,
    const char* meaning = "An id or, with a slash or a dot, the path of a package or of tests");
CLI::Option* AddLanguage(CLI::App& command, std::string& language);
CLI::Option* AddOutputs(CLI::App& command, std::vector<std::string>& paths);
void AddLimits(CLI::App& command, v1::Limits& limits);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_FLAGS_COMMAND_SET_H_
