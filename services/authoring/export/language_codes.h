// The languages in which statements are written.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_LANGUAGE_CODES_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_LANGUAGE_CODES_H_

#include <string>

#include "absl/strings/string_view.h"

namespace juiz::exporting {

// Whether it has the form of "en" or "pt-BR".
bool IsLanguageCode(absl::string_view text);

// CMS and Polygon know a language by its English name in small letters. Both of these give an empty
// string for a language that they do not know.
std::string CodeOfLanguage(absl::string_view name);
std::string NameOfLanguage(absl::string_view code);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_LANGUAGE_CODES_H_
