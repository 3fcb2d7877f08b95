#include "services/base/cli/command_line.h"

#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/spelling.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// Leaves out which flags need or exclude which: an error says that when it matters.
class PlainHelp final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const bool shows_type = !option->get_positional() && option->get_expected_min() > 0;
    return shows_type ? " " + TypeOf(*option).name : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description();
    const auto add = [&](const char* before, const std::string& fact, const char* after) {
      if (!fact.empty()) absl::StrAppend(&text, before, fact, after);
    };
    add(": ", absl::StrJoin(TypeOf(*option).choices, ", "), "");
    if (option->get_expected_max() == 1) add(" [", option->get_default_str(), "]");
    add(" [$", option->get_envname(), "]");
    return text;
  }
};

// `word` is the first that no option took.
std::string ExplainStray(const CLI::App& command, const std::string& word) {
  if (word == "help") return "there is no command \"help\"" + DidYouMean("--help");
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    // Its value may be a secret.
    const std::string name = word.substr(0, word.find('='));
    for (const CLI::Option* flag : FlagsOf(command)) known.push_back(flag->get_name());
    return absl::StrCat("there is no flag ", Quoted(name), DidYouMean(name, known));
  }
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  if (known.empty())
    return Quoted(word) + " is one argument too many; quote a path that has spaces";
  const bool is_flag = command.get_option_no_throw("--" + word) != nullptr;
  return absl::StrCat("there is no command ", Quoted(word),
                      is_flag ? DidYouMean("--" + word) : DidYouMean(word, known));
}

void PrintRefusal(const CLI::App& program, const CLI::Error& error) {
  const CLI::App* command = &program;
  std::string path = program.get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  std::vector<std::string> strays = program.remaining(/*recurse=*/true);
  std::erase(strays, "--");
  // A mistyped word is the cause of whatever else seems to be missing.
  std::cerr << program.get_name() << ": "
            << (strays.empty() ? Printable(error.what()) : ExplainStray(*command, strays[0]))
            << "\n`" << path << " --help` shows the usage, with an example.\n";
}

}  // namespace

void SetUpProgram(CLI::App& program, const std::string& example) {
  program.formatter(std::make_shared<PlainHelp>());
  program.set_version_flag("--version", program.get_name() + " " JUIZ_VERSION);
  program.footer("Example: " + example);
}

CLI::App& AddSubcommand(CLI::App& parent, const std::string& name, const std::string& purpose,
                        const std::string& example) {
  return *parent.add_subcommand(name, purpose)->footer("Example: " + example);
}

CLI::Validator WholeNumber(uint64_t least, uint64_t most, const char* unit) {
  const auto check = [=](const std::string& text) -> std::string {
    uint64_t value = 0;
    // CLI11 would read a leading zero as octal.
    if (absl::SimpleAtoi(text, &value) && text == absl::StrCat(value) && value >= least &&
        value <= most) {
      return "";
    }
    return absl::StrCat("give a whole number from ", least, " to ", most, unit, ", not ",
                        Quoted(text));
  };
  return {check, ""};
}

CLI::Validator Number(double least, double most, const char* unit) {
  const auto check = [=](const std::string& text) -> std::string {
    double value = 0;
    if (absl::SimpleAtod(text, &value) && value >= least && value <= most) return "";
    return absl::StrFormat("give a number from %.10g to %.10g%s, not %s", least, most, unit,
                           Quoted(text));
  };
  return {check, ""};
}

CLI::Validator OneOf(const std::vector<std::string>& choices) {
  const auto check = [choices](const std::string& text) -> std::string {
    if (std::ranges::find(choices, text) != choices.end()) return "";
    return absl::StrCat("there is no ", Quoted(text), DidYouMean(text, choices), "; give one of ",
                        absl::StrJoin(choices, ", "));
  };
  return {check, "|" + absl::StrJoin(choices, "|")};
}

// CLI11 gives the type's name and the checks' descriptions as one text, with a colon between.
ValueType TypeOf(const CLI::Option& option) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(option.get_type_name(), ":|");
  return {parts.first, absl::StrSplit(parts.second, '|', absl::SkipEmpty())};
}

std::vector<const CLI::Option*> FlagsOf(const CLI::App& command) {
  std::vector<const CLI::Option*> flags =
      command.get_options([](const CLI::Option* option) { return option->nonpositional(); });
  if (command.get_fallthrough() && command.get_parent() != nullptr) {
    std::ranges::copy(FlagsOf(*command.get_parent()), std::back_inserter(flags));
  }
  return flags;
}

std::optional<int> ParseCommandLine(CLI::App& program, int argc, char** argv,
                                    const ValueLookup& lookup) {
  if (argc >= 3 && absl::string_view(argv[1]) == "__complete") {
    const std::vector<std::string> earlier(argv + 3, argv + argc);
    std::cout << Complete(program, earlier, argv[2], lookup);
    return 0;
  }
  try {
    program.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    PrintRefusal(program, error);
    return 2;
  }
}

}  // namespace juiz
