// Reading the values of init.yml as DMOJ does.

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/dmoj/parts.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::dmoj {
namespace {

// An alias may make a list that holds itself.
constexpr int kMaxDepth = 32;

absl::Status CheckKeys(const YAML::Node& node, int depth) {
  CheckReadBudget();
  if (depth > kMaxDepth) return Refuse("its values are nested more than ", kMaxDepth, " deep");
  for (const auto& entry : node) {
    if (node.IsMap() && entry.first.Scalar().ends_with('+')) {
      return Unsupported("the key ", Quoted(entry.first.Scalar()),
                         " is Python to evaluate, which is not supported");
    }
    JUIZ_RETURN_IF_ERROR(CheckKeys(node.IsMap() ? entry.second : YAML::Node(entry), depth + 1));
  }
  return absl::OkStatus();
}

nlohmann::json JsonOf(const YAML::Node& node) {
  if (!node || node.IsNull()) return nullptr;
  SpendMemory(sizeof(nlohmann::json) + node.Scalar().size());
  if (node.IsSequence()) {
    nlohmann::json list = nlohmann::json::array();
    for (const YAML::Node& item : node) list.push_back(JsonOf(item));
    return list;
  }
  if (node.IsMap()) {
    nlohmann::json map = nlohmann::json::object();
    for (const auto& [key, value] : FieldsOf(node)) map[key.Scalar()] = JsonOf(value);
    return map;
  }
  // A scalar in quotes has the tag "!". A lone y or n is a word to Python.
  const std::string& text = node.Scalar();
  if (node.Tag() == "!") return text;
  if (int64_t whole = 0; absl::SimpleAtoi(text, &whole)) return whole;
  if (double real = 0; absl::SimpleAtod(text, &real) && std::isfinite(real)) return real;
  if (bool flag = false; text.size() > 1 && YAML::convert<bool>::decode(node, flag)) return flag;
  return text;
}

}  // namespace

YAML::Node Config::operator[](const std::string& key) const {
  for (const std::string& spelling : {key, absl::StrReplaceAll(key, {{"_", "-"}})}) {
    for (const Config* config = this; config != nullptr; config = config->parent_) {
      const YAML::Node value = Field(config->map_, spelling);
      if (value && value.IsNull()) break;
      if (value) return value;
    }
  }
  return YAML::Node(YAML::NodeType::Undefined);
}

std::string Config::Text(const std::string& key) const {
  const YAML::Node value = (*this)[key];
  if (value && !value.IsScalar())
    throw YAML::Exception(value.Mark(), key + " must be a single value");
  return value ? value.Scalar() : "";
}

bool Config::Flag(const std::string& key, bool otherwise) const {
  const YAML::Node value = (*this)[key];
  if (bool flag = false; value && YAML::convert<bool>::decode(value, flag)) return flag;
  if (value && value.Scalar() != "0" && value.Scalar() != "1")
    throw YAML::Exception(value.Mark(), key + " must be true or false");
  return value ? value.Scalar() == "1" : otherwise;
}

double Config::Number(const std::string& key, double otherwise) const {
  const YAML::Node value = (*this)[key];
  return value ? NumberOf(value) : otherwise;
}

Words Config::List(const std::string& key) const {
  const YAML::Node value = (*this)[key];
  return value && value.IsScalar() ? Words{value.Scalar()} : WordsOf(value);
}

absl::Status CheckHasNoCode(const YAML::Node& yaml) { return CheckKeys(yaml, 0); }

std::string ToJson(const YAML::Node& map) {
  return (map && map.IsMap() ? JsonOf(map) : nlohmann::json::object())
      .dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

}  // namespace juiz::dmoj
