#include "services/api/judge0/languages.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "services/api/judge0/origin.h"
#include "services/base/future.h"
#include "services/judge/capabilities.h"
#include "services/runner/program/toolchains.h"

namespace juiz::judge0 {
namespace {

constexpr std::chrono::seconds kLongestInquiry(2);

std::string VersionIn(const std::string& toolchain) {
  if (std::string number = VersionNumberIn(toolchain); !number.empty()) return number;
  return toolchain.empty() ? "version unknown" : toolchain;
}

}  // namespace

bool IsInterpreted(const LanguageRegistry& languages, const std::string& id) {
  const Language* language = languages.Find(id);
  return language != nullptr && language->On(kOriginName).interpreted;
}

Languages::Languages(Judge& judge, Queue& queue) : judge_(judge), queue_(queue) {
  // Those that are turned off are kept, since stored submissions may name them.
  for (const Language& language : judge.languages().known()) {
    PlatformNames names = language.On(kOriginName);
    if (language.extensions.empty()) continue;
    if (names.name.empty()) names.name = language.name + " ({version})";
    if (names.file.empty()) names.file = "main" + language.extensions[0];
    for (const std::string& text : names.ids) {
      int64_t id = 0;
      if (!absl::SimpleAtoi(text, &id) || Find(id) != nullptr) continue;
      aliases_.push_back({id, &language, names.name, names.file, !names.interpreted});
    }
  }
  std::ranges::stable_sort(aliases_, {}, [](const Alias& alias) { return alias.language->id; });
}

const Alias* Languages::Find(int64_t id) const {
  const auto found = std::ranges::find(aliases_, id, &Alias::id);
  return found == aliases_.end() ? nullptr : &*found;
}

AbilitySet Languages::Installed() const {
  return judge_.CheckCanRunPrograms().ok() ? queue_.abilities().Current() : AbilitySet();
}

bool Languages::Test(const Alias& alias) const {
  const auto test = [](const CodeCompiler& compiler, const Language& language) {
    return std::string((*compiler.toolchains())->Test(language).available ? "passed" : "");
  };
  if (Await(tests_, alias.language, test) != "") return true;
  queue_.abilities().Forget();
  return false;
}

void Languages::AskVersions() const {
  const AbilitySet installed = Installed();
  // The optional languages are many, and must not delay the others.
  for (const bool optional : {false, true}) {
    for (const Alias& alias : aliases_) {
      if (alias.language->is_optional() == optional &&
          installed.contains(Ability::Language(alias.language->id)))
        Start(versions_, alias.language, FindVersion);
    }
  }
}

std::string Languages::Name(const Alias& alias, const std::string& toolchain) const {
  const bool is_own =
      toolchain.empty() && Installed().contains(Ability::Language(alias.language->id));
  const std::string version =
      VersionIn(is_own ? Await(versions_, alias.language, FindVersion).value_or("") : toolchain);
  return absl::StrReplaceAll(alias.name, {{"{version}", version}});
}

Languages::Inquiry Languages::Start(Inquiries& inquiries, const Language* language,
                                    Question question) const {
  const std::lock_guard lock(mutex_);
  if (inquiries.contains(language)) return inquiries[language];
  const auto post = [&](const auto& reply) {
    judge_.scheduler().Post(
        [=, &compiler = judge_.compiler()] { reply(question(compiler, *language)); });
  };
  return inquiries[language] = {Ask<std::string>(post),
                                std::chrono::steady_clock::now() + kLongestInquiry};
}

std::optional<std::string> Languages::Await(Inquiries& inquiries, const Language* language,
                                            Question question) const {
  const auto [answer, deadline] = Start(inquiries, language, question);
  if (answer.wait_until(deadline) == std::future_status::timeout) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (answer.get().empty()) inquiries.erase(language);
  return answer.get();
}

}  // namespace juiz::judge0
