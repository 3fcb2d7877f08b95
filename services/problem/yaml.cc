#include "services/problem/yaml.h"

#include <cmath>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/package_files.h"

namespace juiz {

absl::Status ReadYaml(const Package& package, const std::string& path,
                      absl::FunctionRef<absl::Status(const YAML::Node&)> read) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, path));
  try {
    const YAML::Node yaml = YAML::Load(text);
    if (!yaml.IsMap() && !yaml.IsNull()) return Refuse(path, ": it must hold keys and values");
    return WithContext(path, read(yaml));
  } catch (const YAML::Exception& error) {
    return Refuse(path, error.mark.is_null() ? "" : absl::StrCat(": line ", error.mark.line + 1),
                  ": ", error.msg);
  }
}

absl::Status ReadYamlIfPresent(const Package& package, const std::string& path,
                               absl::FunctionRef<absl::Status(const YAML::Node&)> read) {
  return package.contains(path) ? ReadYaml(package, path, read) : absl::OkStatus();
}

YAML::Node Field(const YAML::Node& map, const std::string& key) {
  YAML::Node value(YAML::NodeType::Undefined);
  if (!map.IsMap()) return value;
  for (const auto& entry : map) {
    if (entry.first.Scalar() == key) value.reset(entry.second);
  }
  return value;
}

std::optional<std::string> TextField(const YAML::Node& map, const std::string& key) {
  const YAML::Node value = Field(map, key);
  if (!value || value.IsNull()) return std::nullopt;
  if (!value.IsScalar()) throw YAML::Exception(value.Mark(), key + " must be a single value");
  return value.Scalar();
}

std::optional<double> NumberField(const YAML::Node& map, const std::string& key) {
  const YAML::Node value = Field(map, key);
  if (!value || value.IsNull()) return std::nullopt;
  return NumberOf(value);
}

double NumberOf(const YAML::Node& node) {
  const auto number = node.as<double>(NAN);
  if (std::abs(number) <= 1e12) return number;
  throw YAML::Exception(node.Mark(), Quoted(node.Scalar()) + " is not a usable number");
}

std::vector<std::string> WordsOf(const YAML::Node& node) {
  if (!node || node.IsNull()) return {};
  return node.IsSequence() ? node.as<std::vector<std::string>>() : Words(node.as<std::string>());
}

}  // namespace juiz
