#include "services/authoring/export/credits.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "services/authoring/export/writing.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/read_budget.h"

namespace juiz::exporting {
namespace {

// Every scalar is written as a string.
std::string FlowYaml(const YAML::Node& node) {
  CheckReadBudget();
  if (node.IsScalar()) return YamlString(node.Scalar());
  Words items;
  if (node.IsSequence()) {
    for (const YAML::Node& item : node) items.push_back(FlowYaml(item));
    return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
  }
  for (const auto& [key, value] : FieldsOf(node)) {
    if (!value.IsNull()) items.push_back(absl::StrCat(FlowYaml(key), ": ", FlowYaml(value)));
  }
  return absl::StrCat("{", absl::StrJoin(items, ", "), "}");
}

}  // namespace

std::string CreditsIn(const YAML::Node& yaml) {
  const auto text = [&](const char* key) {
    const YAML::Node node = Field(yaml, key);
    return node && node.IsScalar() ? node.Scalar() : "";
  };
  std::map<std::string, std::string> values;
  for (const char* key : {"credits", "source", "license", "rights_owner", "keywords", "version"}) {
    const YAML::Node node = Field(yaml, key);
    if (node && (node.size() > 0 || !text(key).empty())) values[key] = FlowYaml(node);
  }
  // The legacy format has these three in other forms.
  if (!text("author").empty() && !values.contains("credits")) {
    Words authors =
        absl::StrSplit(absl::StrReplaceAll(text("author"), {{" and ", ","}, {" & ", ","}}), ',',
                       absl::SkipWhitespace());
    for (std::string& author : authors) absl::StripAsciiWhitespace(&author);
    values["credits"] = absl::StrCat("{authors: ", YamlList(authors), "}");
  }
  if (!text("source").empty() && !text("source_url").empty()) {
    values["source"] = absl::StrCat("{name: ", YamlString(text("source")),
                                    ", url: ", YamlString(text("source_url")), "}");
  }
  if (!text("keywords").empty()) values["keywords"] = YamlList(SplitWords(text("keywords")));
  // In quotes it would be no date.
  if (const std::string date = text("embargo_until"); !date.empty()) {
    const bool is_plain = date.find_first_not_of("0123456789-:TZ") == date.npos;
    values["embargo_until"] = is_plain ? date : YamlString(date);
  }
  std::string lines;
  for (const auto& [key, value] : values) absl::StrAppend(&lines, key, ": ", value, "\n");
  return lines;
}

}  // namespace juiz::exporting
