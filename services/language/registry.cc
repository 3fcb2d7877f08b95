#include "services/language/registry.h"

#include <fnmatch.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/files.h"
#include "services/base/reasons.h"
#include "services/base/spelling.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/language/language_file.h"

namespace juiz {
namespace {

const Language* First(const std::vector<Language>& languages,
                      absl::FunctionRef<bool(const Language&)> fits) {
  const auto found = std::ranges::find_if(languages, fits);
  return found == languages.end() ? nullptr : &*found;
}

// The first language among those with the longest pattern that matches any of `names`.
const Language* BestMatch(const std::vector<Language>& languages, const Words& names,
                          absl::FunctionRef<Words(const Language&)> patterns_of) {
  const Language* best = nullptr;
  size_t longest = 0;
  for (const Language& language : languages) {
    for (const std::string& pattern : patterns_of(language)) {
      const auto matches = [&](const std::string& name) {
        return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
      };
      if (pattern.size() <= longest || std::ranges::none_of(names, matches)) continue;
      best = &language;
      longest = pattern.size();
    }
  }
  return best;
}

std::string SuggestLanguage(absl::Span<const Language> languages, absl::string_view name) {
  Words ids;
  for (const Language& language : languages) {
    // People also call a language by an extension: c++, js.
    if (!language.ExtensionOf(absl::StrCat("a.", name)).empty()) return DidYouMean(language.id);
    ids.push_back(language.id);
  }
  return DidYouMean(name, ids);
}

std::string List(absl::Span<const Language> languages) {
  Words shown;
  for (const Language& language : languages) {
    if (language.is_optional() || language.jury_only) continue;
    shown.push_back(absl::StrCat(language.id, " (", absl::StrJoin(language.extensions, " "), ")"));
  }
  if (const auto more = std::ranges::count_if(languages, &Language::is_optional); more > 0)
    shown.push_back(absl::StrCat(shown.empty() ? "" : "and ", more, " optional ones"));
  return absl::StrJoin(shown, ", ");
}

}  // namespace

absl::StatusOr<LanguageRegistry> LanguageRegistry::Load(
    const std::filesystem::path& operator_file) {
  // An operator's file may change any language.
  const bool is_whole = !operator_file.empty();
  JUIZ_ASSIGN_OR_RETURN(auto first,
                        ReadLanguages(InstallRoot() / "share/juiz", operator_file, is_whole));
  return LanguageRegistry(std::move(first), is_whole);
}

const std::vector<Language>& LanguageRegistry::known() const {
  if (all_ == nullptr) return first_;
  std::call_once(all_->is_read, [this] {
    absl::StatusOr<std::vector<Language>> all = ReadLanguages(InstallRoot() / "share/juiz", {});
    if (!all.ok())
      spdlog::error("the optional languages are left out: {}", std::string(all.status().message()));
    all_->languages = std::move(all).value_or(first_);
  });
  return all_->languages;
}

const Language* LanguageRegistry::FindPreferred(
    absl::FunctionRef<bool(const Language&)> fits) const {
  const Language* found = First(first_, fits);
  // Nothing that is read later can come before such a language.
  if (found != nullptr && found->supported && !found->is_optional()) return found;
  return First(known(), fits);
}

absl::Span<const Language> LanguageRegistry::supported() const {
  return absl::MakeSpan(known()).first(std::ranges::count_if(known(), &Language::supported));
}

absl::StatusOr<const Language*> LanguageRegistry::Choose(absl::string_view name,
                                                         absl::string_view file_name) const {
  const Language* found = name.empty() ? FindByFile(file_name) : Find(name);
  // A.C is C++, as it is to GCC, but A.PAS is Pascal.
  if (name.empty() && (found == nullptr || !found->supported)) {
    found = FindByFile(absl::AsciiStrToLower(file_name));
  }
  if (found != nullptr && found->supported) return found;

  const std::string cause =
      name.empty() ? "cannot tell the language of " + Quoted(file_name)
                   : "there is no language " + Quoted(name) + SuggestLanguage(supported(), name);
  const absl::Status error = WithFact(
      absl::InvalidArgumentError(absl::StrCat(cause, "; the languages are ", List(supported()))),
      kCauseKey, cause);
  return name.empty() ? WithReason(reason::kLanguageUnclear, error) : error;
}

const Language* LanguageRegistry::Find(absl::string_view id_or_alias) const {
  const Language* by_id =
      FindPreferred([&](const Language& any) { return any.supported && any.id == id_or_alias; });
  return by_id != nullptr ? by_id : First(known(), [&](const Language& any) {
    return any.id == id_or_alias || absl::c_linear_search(any.aliases, id_or_alias);
  });
}

const Language* LanguageRegistry::FindByFile(absl::string_view path) const {
  return FindPreferred(
      [&](const Language& any) { return !any.jury_only && !any.ExtensionOf(path).empty(); });
}

const Language* LanguageRegistry::FindByJuryFile(absl::string_view path) const {
  return FindPreferred([&](const Language& any) {
    const absl::string_view extension = any.ExtensionOf(path);
    return !any.jury_only && !extension.empty() &&
           (any.jury_extensions.empty() || absl::c_linear_search(any.jury_extensions, extension));
  });
}

const Language* LanguageRegistry::FindByPlatformId(const std::string& platform,
                                                   const std::string& id) const {
  return BestMatch(known(), {id}, [&](const Language& any) { return any.On(platform).ids; });
}

const Language* LanguageRegistry::FindByInterpreter(const Words& words,
                                                    absl::string_view file_name) const {
  if (words.empty()) return nullptr;
  Words names = words;
  for (const std::string& word : words) names.push_back(word.substr(word.rfind('/') + 1));
  return BestMatch(known(), names, [&](const Language& any) {
    if (file_name.empty() && any.interpreters.empty()) return any.tools;
    return file_name.empty() || !any.ExtensionOf(file_name).empty() ? any.interpreters : Words();
  });
}

}  // namespace juiz
