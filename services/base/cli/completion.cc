#include "services/base/cli/completion.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/base/cli/command_line.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// Follows a command line that is not yet whole, which CLI11's parser would refuse.
class Cursor {
 public:
  explicit Cursor(const CLI::App& program) : command_(&program) {}

  void Pass(const std::string& word) {
    if (awaiting_ != nullptr) {
      typed_[std::exchange(awaiting_, nullptr)->get_name()] = word;
    } else if (word == "--") {
      flags_ended_ = true;
    } else if (word.size() > 1 && IsFlag(word)) {
      const size_t equals = word.find('=');
      const CLI::Option* flag = FindFlag(word.substr(0, equals));
      if (flag == nullptr || flag->get_expected_min() == 0) return;
      awaiting_ = flag;
      if (equals != std::string::npos) Pass(word.substr(equals + 1));
    } else if (const CLI::App* subcommand = FindSubcommand(word)) {
      command_ = subcommand;
    } else if (const CLI::Option* positional = NextPositional()) {
      typed_[positional->get_name()] = word;
    }
  }

  bool IsFlag(const std::string& word) const {
    return awaiting_ == nullptr && !flags_ended_ && word.starts_with('-');
  }

  Completions Offer(const std::string& current, const ValueLookup& lookup) const {
    if (awaiting_ != nullptr) return ValuesOf(*awaiting_, lookup);
    Completions offer;
    if (!IsFlag(current)) {
      if (const CLI::Option* positional = NextPositional()) return ValuesOf(*positional, lookup);
      for (const CLI::App* subcommand : command_->get_subcommands({})) {
        offer.words[subcommand->get_name()] = subcommand->get_description();
      }
      if (!offer.words.empty()) return offer;
    }
    for (const CLI::Option* flag : FlagsOf(*command_)) {
      offer.words[flag->get_name()] = flag->get_description();
    }
    return offer;
  }

 private:
  const CLI::Option* FindFlag(const std::string& name) const {
    for (const CLI::Option* flag : FlagsOf(*command_)) {
      if (flag->check_name(name)) return flag;
    }
    return nullptr;
  }

  const CLI::App* FindSubcommand(const std::string& name) const {
    for (const CLI::App* subcommand : command_->get_subcommands({})) {
      if (subcommand->check_name(name)) return subcommand;
    }
    return nullptr;
  }

  const CLI::Option* NextPositional() const {
    for (const CLI::Option* option : command_->get_options()) {
      const bool has_room = option->get_expected_max() > 1 || !typed_.contains(option->get_name());
      if (option->get_positional() && has_room) return option;
    }
    return nullptr;
  }

  Completions ValuesOf(const CLI::Option& option, const ValueLookup& lookup) const {
    const auto [type, choices] = TypeOf(option);
    if (type == "FILE" || type == "PATH") return {.otherwise = Completions::Paths::kFiles};
    if (type == "DIR") return {.otherwise = Completions::Paths::kFolders};
    if (choices.empty() && lookup) return lookup(type, typed_);
    Completions offer;
    for (const std::string& choice : choices) offer.words.emplace(choice, "");
    return offer;
  }

  const CLI::App* command_;
  const CLI::Option* awaiting_ = nullptr;  // The flag whose value comes next.
  bool flags_ended_ = false;
  TypedValues typed_;
};

// A server's word lands on the command line as it is, so it must mean nothing to a shell.
bool IsPlainWord(const std::string& word) {
  return std::ranges::all_of(
      word, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; });
}

}  // namespace

std::string Complete(const CLI::App& program, absl::Span<const std::string> earlier,
                     std::string current, const ValueLookup& lookup) {
  Cursor cursor(program);
  for (const std::string& word : earlier) cursor.Pass(word);
  if (const size_t equals = current.find('='); cursor.IsFlag(current) && equals != current.npos) {
    cursor.Pass(current.substr(0, equals));
    current.erase(0, equals + 1);
  }
  const Completions offer = cursor.Offer(current, lookup);
  std::string answer;
  for (const auto& [word, meaning] : offer.words) {
    if (!word.starts_with(current) || !IsPlainWord(word)) continue;
    absl::StrAppend(&answer, word, meaning.empty() ? "" : "\t", Printable(meaning), "\n");
  }
  if (!answer.empty() || offer.otherwise == Completions::Paths::kNone) return answer;
  return offer.otherwise == Completions::Paths::kFiles ? ":files\n" : ":folders\n";
}

}  // namespace juiz
