#include "services/problem/formats/yaml.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/yaml_limits.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

// Resolves merge keys as PyYAML does, which yaml-cpp does not. Aliases share nodes and may form
// cycles, so each node is visited once and is changed in place.
class MergeResolver {
 public:
  // An anchor comes before its aliases, so this recurses no deeper than the text nests.
  void Visit(const YAML::Node& node) {
    if ((!node.IsMap() && !node.IsSequence()) || Find(node) != nullptr) return;
    Visited& visited = visited_.emplace(node.Mark().pos, Visited{node})->second;
    for (const auto& item : node) {
      if (node.IsSequence()) {
        Visit(item);
      } else {
        Visit(item.first);
        Visit(item.second);
      }
    }
    if (node.IsMap()) Merge(node);
    visited.done = true;
  }

 private:
  // A chain of merges copies a number of keys that is the square of its length.
  static constexpr size_t kMaxSteps = 1'000'000;

  struct Visited {
    YAML::Node node;
    bool done = false;
  };

  const Visited* Find(const YAML::Node& node) const {
    for (auto [any, end] = visited_.equal_range(node.Mark().pos); any != end; ++any) {
      if (any->second.node.is(node)) return &any->second;
    }
    return nullptr;
  }

  // The map's own keys win, and then those of the earlier maps in a list.
  void Merge(YAML::Node map) {
    std::set<std::string> keys;
    std::vector<std::pair<YAML::Node, YAML::Node>> merges;
    for (const auto& entry : map) {
      keys.insert(entry.first.Scalar());
      const bool quoted = entry.first.Tag() == "!";
      if (entry.first.Scalar() == "<<" && !quoted) merges.emplace_back(entry.first, entry.second);
    }
    const auto is_finished_map = [this](const YAML::Node& any) {
      const Visited* visited = Find(any);
      return any.IsMap() && visited != nullptr && visited->done;
    };
    for (const auto& [merge_key, merged] : std::views::reverse(merges)) {
      const auto sources = merged.IsSequence() ? merged.as<std::vector<YAML::Node>>()
                                               : std::vector<YAML::Node>(1, merged);
      Spend(map.size() + sources.size(), merge_key);
      // What cannot be merged stays, and the reader names it as an unknown key.
      if (!std::ranges::all_of(sources, is_finished_map)) continue;
      map.remove(merge_key);
      for (const YAML::Node& source : sources) {
        Spend(source.size(), merge_key);
        for (const auto& [key, value] : FieldsOf(source)) {
          if (keys.insert(key.Scalar()).second) map.force_insert(key, value);
        }
      }
    }
  }

  void Spend(size_t steps, const YAML::Node& where) {
    CheckReadBudget();
    steps_ += steps;
    if (steps_ > kMaxSteps) throw YAML::Exception(where.Mark(), "too many keys are merged");
  }

  // By where each starts in the text.
  std::multimap<int, Visited> visited_;
  size_t steps_ = 0;
};

}  // namespace

absl::Status ReadYaml(const Package& package, const std::string& path,
                      absl::FunctionRef<absl::Status(const YAML::Node&)> read) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, path));
  try {
    CheckYamlLimits(text);
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    const auto holds_something = [](const YAML::Node& any) { return !any.IsNull(); };
    if (std::ranges::count_if(documents, holds_something) > 1) {
      return Refuse(path, ": it holds several documents; remove the \"---\" between them");
    }
    const auto found = std::ranges::find_if(documents, holds_something);
    const YAML::Node yaml = found == documents.end() ? YAML::Node() : *found;
    if (!yaml.IsMap() && !yaml.IsNull()) return Refuse(path, ": it must hold keys and values");
    if (!IsLenient(package)) MergeResolver().Visit(yaml);
    return WithContext(path, read(yaml));
  } catch (const YAML::ParserException& error) {
    return Refuse(
        path, ": line ", error.mark.line + 1, ": ", error.msg,
        absl::StrContains(text, "\n\t") ? "; YAML is indented with spaces, not tabs" : "");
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
  CheckReadBudget();
  YAML::Node value(YAML::NodeType::Undefined);
  if (!map.IsMap()) return value;
  for (const auto& entry : map) {
    if (entry.first.Scalar() == key) value.reset(entry.second);
  }
  return value;
}

std::vector<std::pair<YAML::Node, YAML::Node>> FieldsOf(const YAML::Node& map) {
  std::vector<std::pair<YAML::Node, YAML::Node>> fields;
  if (!map.IsMap()) return fields;
  CheckReadBudget();
  std::map<std::string, int> left;
  for (const auto& entry : map) ++left[entry.first.Scalar()];
  for (const auto& entry : map) {
    if (--left[entry.first.Scalar()] == 0) fields.emplace_back(entry.first, entry.second);
  }
  return fields;
}

void NoteUnknownKeys(const YAML::Node& map, absl::string_view known, absl::string_view where,
                     std::vector<std::string>& notices) {
  if (!map.IsMap()) return;
  const std::vector<std::string> keys = SplitWords(known);
  for (const auto& entry : map) {
    if (absl::c_linear_search(keys, entry.first.Scalar())) continue;
    AddNotice(notices, absl::StrCat(where, ": the unknown key ", Quoted(entry.first.Scalar()),
                                    " is passed over"));
  }
}

std::optional<std::string> TextField(const YAML::Node& map, const std::string& key) {
  const YAML::Node value = Field(map, key);
  if (!value || value.IsNull()) return std::nullopt;
  if (!value.IsScalar()) throw YAML::Exception(value.Mark(), key + " must be a single value");
  SpendMemory(value.Scalar().size());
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
  std::vector<std::string> words =
      node.IsSequence() ? node.as<std::vector<std::string>>() : SplitWords(node.as<std::string>());
  SpendMemory(words);
  return words;
}

}  // namespace juiz
