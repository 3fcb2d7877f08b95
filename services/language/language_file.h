// Reading the files that define languages.

#ifndef JUIZ_SERVICES_LANGUAGE_LANGUAGE_FILE_H_
#define JUIZ_SERVICES_LANGUAGE_LANGUAGE_FILE_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "services/language/language.h"

namespace juiz {

// Reads the built-in languages under `share_folder`, then the operator's file if one is named. The
// result is in the order of preference, with the supported languages first. An error names the
// file, the language and the key.
// Those in languages/optional/ are left out unless `with_optional` is set.
absl::StatusOr<std::vector<Language>> ReadLanguages(const std::filesystem::path& share_folder,
                                                    const std::filesystem::path& operator_file,
                                                    bool with_optional = true);

}  // namespace juiz

#endif  // JUIZ_SERVICES_LANGUAGE_LANGUAGE_FILE_H_
