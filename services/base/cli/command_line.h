// What the command lines of `juiz` and `juizd` share: their help, their checks and their errors.

#ifndef JUIZ_SERVICES_BASE_CLI_COMMAND_LINE_H_
#define JUIZ_SERVICES_BASE_CLI_COMMAND_LINE_H_

#include <CLI/CLI.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/base/cli/completion.h"

namespace juiz {

// Gives a program its --version and its style of help. Call it before adding anything else.
void SetUpProgram(CLI::App& program, const std::string& example);

CLI::App& AddSubcommand(CLI::App& parent, const std::string& name, const std::string& purpose,
                        const std::string& example);

// Checks for Option::check, whose refusals say what would do.
CLI::Validator WholeNumber(uint64_t least, uint64_t most, const char* unit = "");
CLI::Validator Number(double least, double most, const char* unit = "");
CLI::Validator OneOf(const std::vector<std::string>& choices);

struct ValueType {
  // As given to Option::type_name. Help does not show a positional's.
  std::string name;
  // Those of OneOf.
  std::vector<std::string> choices;
};
ValueType TypeOf(const CLI::Option& option);

// Its own, and those that it lets fall through to its parents.
std::vector<const CLI::Option*> FlagsOf(const CLI::App& command);

// Nothing if the program is to go on. Otherwise help, completions or an error have been printed,
// and this is the exit status.
std::optional<int> ParseCommandLine(CLI::App& program, int argc, char** argv,
                                    const ValueLookup& lookup = nullptr);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CLI_COMMAND_LINE_H_
