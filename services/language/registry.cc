#include "services/language/registry.h"

#include <fnmatch.h>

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

}  // namespace

absl::StatusOr<LanguageRegistry> LanguageRegistry::Load(
    const std::filesystem::path& operator_file) {
  JUIZ_ASSIGN_OR_RETURN(auto known, ReadLanguages(InstallRoot() / "share/juiz", operator_file));
  return LanguageRegistry(std::move(known));
}

absl::Span<const Language> LanguageRegistry::supported() const {
  return absl::MakeSpan(known_).first(std::ranges::count_if(known_, &Language::supported));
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
  const auto describe = [](std::string* out, const Language& language) {
    absl::StrAppend(out, language.id, " (", absl::StrJoin(language.extensions, " "), ")");
  };
  const absl::Status error =
      WithFact(absl::InvalidArgumentError(absl::StrCat(cause, "; the languages are ",
                                                       absl::StrJoin(supported(), ", ", describe))),
               kCauseKey, cause);
  return name.empty() ? WithReason(reason::kLanguageUnclear, error) : error;
}

const Language* LanguageRegistry::Find(absl::string_view id_or_alias) const {
  const Language* by_id =
      First(known_, [&](const Language& any) { return any.supported && any.id == id_or_alias; });
  return by_id != nullptr ? by_id : First(known_, [&](const Language& any) {
    return any.id == id_or_alias || absl::c_linear_search(any.aliases, id_or_alias);
  });
}

const Language* LanguageRegistry::FindByFile(absl::string_view path) const {
  return First(
      known_, [&](const Language& any) { return !any.unlisted && !any.ExtensionOf(path).empty(); });
}

const Language* LanguageRegistry::FindByPlatformId(const std::string& platform,
                                                   const std::string& id) const {
  return BestMatch(known_, {id}, [&](const Language& any) { return any.On(platform).ids; });
}

const Language* LanguageRegistry::FindByInterpreter(const Words& words,
                                                    absl::string_view file_name) const {
  Words names = words;
  for (const std::string& word : words) names.push_back(word.substr(word.rfind('/') + 1));
  return BestMatch(known_, names, [&](const Language& any) {
    if (file_name.empty() && any.interpreters.empty()) return any.tools;
    return file_name.empty() || !any.ExtensionOf(file_name).empty() ? any.interpreters : Words();
  });
}

}  // namespace juiz
