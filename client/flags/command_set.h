// The command line of `juiz`.

#ifndef JUIZ_CLIENT_FLAGS_COMMAND_SET_H_
#define JUIZ_CLIENT_FLAGS_COMMAND_SET_H_

#include <functional>
#include <memory>
#include <string>

#include "client/flags/lookup.h"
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
      Choose(std::function([=](const Context& context) { return run(context, *arguments); }));
    });
  }

  // What the environment says, with the flags over it once they are parsed.
  const CommonArguments& common() const { return common_; }

  bool has_choice() const { return chosen_ != nullptr; }
  absl::StatusOr<Exit> Run() const { return chosen_(common_); }

 private:
  template <typename Context>
  using Command = std::function<absl::StatusOr<Exit>(const Context&)>;

  void AddCommonFlags(CLI::App& command);
  void Choose(Command<CommonArguments> command);
  void Choose(Command<Session> command);

  CLI::App& program_;
  CommonArguments common_;
  Command<CommonArguments> chosen_;
};

void AddJudgingCommands(CommandSet& commands);
void AddProblemCommands(CommandSet& commands);
void AddSubmissionCommands(CommandSet& commands);

// Flags that commands of several kinds take.

CLI::Option* AddProblem(
    CLI::App& command, std::string& problem,
    const char* meaning = "An id or, with a slash or a dot, the path of a package or of tests");
CLI::Option* AddLanguage(CLI::App& command, std::string& language);
void AddLimits(CLI::App& command, v1::Limits& limits);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_FLAGS_COMMAND_SET_H_
