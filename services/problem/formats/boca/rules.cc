// What BOCA's compile and run scripts ask of a solution.

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/problem/formats/boca/parts.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz::boca {
namespace {

// Matching a longer word against the patterns could take long.
constexpr size_t kMaxFlagBytes = 100;

bool IsShortMatch(const Words& patterns, const std::string& word) {
  CheckReadBudget();
  return word.size() <= kMaxFlagBytes && MatchesAny(patterns, word);
}

// By a language's family, patterns for the compiler flags that are followed. A standard or a mode
// that the host's compiler lacked would give everyone a compile error.
Words FollowedFlags(const std::string& family) {
  const std::string macro = "-[DU][A-Za-z_]*([A-Za-z0-9_])?(=*([-A-Za-z0-9_+.]))";
  if (family == "c") return {macro, "-ansi", "-std=@(c|gnu)@(89|90|99|11|17|18|2x)"};
  if (family == "cpp") return {macro, "-ansi", "-std=@(c|gnu)++@(98|03|0x|11|14|17|2a|20|2b)"};
  if (family == "pascal") return {"-[du]+([A-Za-z0-9_])", "-M@(fpc|objfpc|delphi|tp|iso)"};
  return {};
}

// The words after the compiler, in the command that compiles the submission.
std::optional<Words> CompilerArguments(const std::vector<Words>& commands) {
  const auto is_compiler = [](const std::string& word) {
    return IsShortMatch({"$@(cc|CC|cxx|CXX)", "?($)@(gcc|g++|c++|clang|clang++|fpc)?(-*)", "cc"},
                        std::string(NameOf(word)));
  };
  const auto is_output = [](const std::string& word) { return word.starts_with("-o"); };
  const auto is_source = [](const std::string& word) {
    return word.ends_with("$name") || word.ends_with("$1");
  };
  for (const Words& command : commands) {
    const auto compiler = std::ranges::find_if(command, is_compiler);
    if (compiler == command.end()) continue;
    Words arguments(compiler + 1, command.end());
    if (std::ranges::any_of(arguments, is_output) && std::ranges::any_of(arguments, is_source))
      return arguments;
  }
  return std::nullopt;
}

Words ReadFlags(const Package& package, const std::string& path, const Language& language,
                std::vector<std::string>& notices) {
  const Words followed = FollowedFlags(language.family);
  if (followed.empty() || !package.contains(path)) return {};
  const std::optional<Words> arguments = CompilerArguments(CommandsOf(package, path));
  if (!arguments) {
    notices.push_back(path + ": no compiler's command is found, so Juiz's own flags are used");
    return {};
  }
  // Juiz does the same anyway, or they do not change what a program does.
  const Words harmless = {"-o*", "*$name", "*$1",     "-O*",   "-W!(error*|l,*)", "-w", "-g",
                          "-s",  "-lm",    "-static", "-pipe", "-X[tSs]",         "*>*"};
  Words flags;
  Words others;
  for (size_t i = 0; i < arguments->size(); ++i) {
    const std::string& word = (*arguments)[i];
    if (word == "-o" || word.ends_with('>')) {
      ++i;
    } else if (IsShortMatch(followed, word)) {
      flags.push_back(word);
    } else if (!IsShortMatch(harmless, word)) {
      others.push_back(word);
    }
  }
  if (!others.empty()) {
    notices.push_back(
        absl::StrCat(path, ": these flags are passed over: ", absl::StrJoin(others, " ")));
  }
  return flags;
}

// What BOCA's standard run scripts do. Those of Java and Kotlin ignore the package's output limit.
LanguageRules StandardRules(const std::string& name) {
  return {.ignores_exit_status = name == "c" || name == "cc" || name == "cpp",
          .least_output_bytes = name == "java" ? 20000 * kKiB
                                : name == "kt" ? 128 * kMiB
                                               : 0};
}

LanguageRules ReadRunScript(const Package& package, const std::string& name) {
  LanguageRules rules = StandardRules(name);
  if (!package.contains("run/" + name)) return rules;
  Words words;
  for (const Words& command : CommandsOf(package, "run/" + name)) {
    words.insert(words.end(), command.begin(), command.end());
  }
  // safeexec adds 10 to a program's nonzero status, and the script then says what to make of it.
  const Words test = {"-gt", "10"};
  const auto status =
      std::find_if(std::ranges::search(words, test).end(), words.end(),
                   [](const std::string& word) { return word.starts_with("ret="); });
  rules.ignores_exit_status = status != words.end() && *status == "ret=0";
  // Its option -f is the output limit, in KiB.
  for (absl::string_view word : words) {
    if (!absl::ConsumePrefix(&word, "-f")) continue;
    if (word == "$maxf") rules.least_output_bytes = 0;
    if (uint32_t kib = 0; absl::SimpleAtoi(word, &kib)) {
      rules.least_output_bytes = std::min(kib * kKiB, kGiB);
    }
  }
  return rules;
}

}  // namespace

std::vector<Words> CommandsOf(const Package& package, const std::string& path) {
  const std::string text = absl::StrReplaceAll(
      ReadText(package, path).value_or(""),
      {{"\\\n", " "}, {"\\", ""}, {"\"", ""}, {"'", ""}, {"{", ""}, {"}", ""}, {">&", ">"}});
  std::vector<Words> commands;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    Words words = SplitWords(line);
    words.erase(std::ranges::find(words, '#', [](const std::string& word) { return word[0]; }),
                words.end());
    const std::string code = absl::StrJoin(words, " ");
    for (const absl::string_view command :
         absl::StrSplit(code, absl::ByAnyChar(";&|()`"), absl::SkipWhitespace())) {
      SpendMemory(sizeof(Words));
      SpendMemory(commands.emplace_back(SplitWords(command)));
    }
  }
  return commands;
}

void ReadRules(const Package& package, const LanguageRegistry& languages, Problem& problem) {
  std::map<std::string, LanguageRules> by_family;
  for (const Language& language : languages.known()) {
    const std::string name = ScriptName(package, language);
    if (name.empty()) continue;
    LanguageRules& rules = problem.language_rules[language.id] = ReadRunScript(package, name);
    by_family.emplace(language.family, rules);
    rules.flags = ReadFlags(package, "compile/" + name, language, problem.notices);
  }
  // Another compiler of a language, which BOCA lacks, is run by the same rules with its own flags.
  for (const Language& language : languages.supported()) {
    if (const auto kin = by_family.find(language.family); kin != by_family.end())
      problem.language_rules.emplace(language.id, kin->second);
  }
  if (HasFolder(package, "compile/") || HasFolder(package, "run/")) {
    problem.notices.emplace_back(
        "the scripts in compile/ and run/ are not run: Juiz takes only the standard, the macros, "
        "the output limit and the rule for exit statuses from them");
  }
  if (HasFolder(package, "tests/")) {
    problem.notices.emplace_back("tests/ is passed over: its scripts check BOCA's own machine");
  }
}

}  // namespace juiz::boca
