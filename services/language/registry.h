#ifndef JUIZ_SERVICES_LANGUAGE_REGISTRY_H_
#define JUIZ_SERVICES_LANGUAGE_REGISTRY_H_

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/language/language.h"

namespace juiz {

// The languages that a server knows, whether or not their toolchains are installed. Importers, APIs
// and the compiler all look languages up here. Immutable and thread-safe.
//
// The optional languages are read only when a call needs them, since most commands use none. So
// two calls may give different copies of one language: compare ids, not addresses.
class LanguageRegistry {
 public:
  // Reads the built-in languages, and the operator's file if one is named.
  static absl::StatusOr<LanguageRegistry> Load(const std::filesystem::path& operator_file = {});

  // Both are in the order of preference. The first also has those that are only recognized.
  const std::vector<Language>& known() const;
  absl::Span<const Language> supported() const;

  // The supported language whose id or alias is `name` or, if that is empty, the first that has the
  // file's extension. INVALID_ARGUMENT lists the languages that are not optional.
  absl::StatusOr<const Language*> Choose(absl::string_view name, absl::string_view file_name) const;

  // These find any known language, or else give null. Of two patterns that match, the longer wins.
  const Language* Find(absl::string_view id_or_alias) const;
  const Language* FindByFile(absl::string_view path) const;
  // For a program in a package, where `jury_extensions` count.
  const Language* FindByJuryFile(absl::string_view path) const;
  const Language* FindByPlatformId(const std::string& platform, const std::string& id) const;
  // `words` are those of a `#!` line. If the script has a name, only a language that has its
  // extension and states `interpreters` counts. Otherwise a language's `tools` count too.
  const Language* FindByInterpreter(const Words& words, absl::string_view file_name = "") const;

 private:
  struct Later {
    std::once_flag is_read;
    std::vector<Language> languages;
  };

  LanguageRegistry(std::vector<Language> first, bool is_whole)
      : first_(std::move(first)), all_(is_whole ? nullptr : std::make_unique<Later>()) {}

  const Language* FindPreferred(absl::FunctionRef<bool(const Language&)> fits) const;

  // What Load read. If `all_` is null, that is every language.
  std::vector<Language> first_;
  std::unique_ptr<Later> all_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_LANGUAGE_REGISTRY_H_
