// Turning a statement in Markdown into TeX, for the tools that read no other.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_MARKDOWN_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_MARKDOWN_H_

#include <string>

#include "absl/strings/string_view.h"

namespace juiz::exporting {

// TeX that prints `text` as it is.
std::string TexText(absl::string_view text);

// It knows headings, lists, tables, quotes, rules, code, emphasis, links, images and mathematics.
// Anything else, such as HTML or a footnote, is printed as it is written.
std::string MarkdownToTex(absl::string_view markdown);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_MARKDOWN_H_
