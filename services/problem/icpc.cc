#include "services/problem/icpc.h"

#include <fcntl.h>
#include <unistd.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/file_tree.h"
#include "services/testset/testset.h"

namespace juiz {
namespace {

using YamlReader = absl::FunctionRef<absl::Status(const YAML::Node&)>;

absl::Status ReadYaml(const std::filesystem::path& folder, const std::string& name,
                      YamlReader read) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder / name));
  try {
    return WithContext(name, read(YAML::Load(text)));
  } catch (const YAML::Exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, error.mark.is_null() ? "" : absl::StrCat(": line ", error.mark.line + 1),
                     ": ", error.msg));
  }
}

absl::Status CheckKeys(const YAML::Node& map, const std::set<std::string>& required,
                       const std::set<std::string>& optional) {
  for (const auto& entry : map) {
    const auto key = entry.first.as<std::string>();
    if (!required.contains(key) && !optional.contains(key)) {
      return absl::InvalidArgumentError(absl::StrCat("unknown key ", Quoted(key)));
    }
  }
  for (const std::string& key : required) {
    if (!map[key]) return absl::InvalidArgumentError(absl::StrCat(key, " is missing"));
  }
  return absl::OkStatus();
}

absl::Status ReadMetadata(const YAML::Node& yaml, Problem& problem) {
  const YAML::Node name = yaml["name"];
  if (name && name.IsMap() && name.size() > 0) {
    problem.title = (name["en"] ? name["en"] : name.begin()->second).as<std::string>();
  } else if (name) {
    problem.title = name.as<std::string>();
  }
  const auto type = yaml["type"] ? yaml["type"].as<std::string>() : "pass-fail";
  if (type != "pass-fail" && type != "scoring") {
    return absl::InvalidArgumentError(
        absl::StrCat("a plugin cannot serve a problem of type ", Quoted(type)));
  }
  problem.scoring.all_or_nothing = type == "pass-fail";

  if (const YAML::Node limits = yaml["limits"]) {
    if (limits["time_limit"])
      problem.limits.time = absl::Seconds(limits["time_limit"].as<double>());
    if (limits["memory"]) problem.limits.memory_bytes = limits["memory"].as<int32_t>() * kMiB;
    if (limits["output"]) problem.limits.output_bytes = limits["output"].as<int32_t>() * kMiB;
  }
  return problem.limits.Check();
}

std::string GroupOf(const std::string& test) { return std::filesystem::path(test).parent_path(); }

absl::Status ReadJuizYaml(const YAML::Node& yaml, const std::filesystem::path& folder,
                          Problem& problem) {
  JUIZ_RETURN_IF_ERROR(CheckKeys(yaml, {"plugin", "schema"}, {"comparison", "generated"}));
  problem.plugin = {(folder / yaml["plugin"].as<std::string>()).lexically_normal(),
                    yaml["schema"].as<std::string>()};
  if (yaml["comparison"] && yaml["comparison"].as<std::string>() != "lines") {
    return absl::InvalidArgumentError("the comparison must be \"lines\"");
  }
  for (const YAML::Node& entry : yaml["generated"]) {
    JUIZ_RETURN_IF_ERROR(CheckKeys(entry, {"test", "generator", "seed"}, {}));
    const auto name = entry["test"].as<std::string>();
    problem.tests.push_back(
        {.name = name,
         .group = GroupOf(name),
         .recipe = Recipe{entry["generator"].as<std::string>(), entry["seed"].as<uint64_t>()}});
  }
  return absl::OkStatus();
}

// Holds on to the file as it is now: small ones in memory, large ones by a descriptor.
absl::StatusOr<Content> Hold(const std::filesystem::path& path) {
  JUIZ_ASSIGN_OR_RETURN(Fd file, Open(path, O_RDONLY));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  Content content = Content::OfFile(std::move(file), size);
  if (size > 256 * kKiB) return content;
  JUIZ_ASSIGN_OR_RETURN(std::string bytes, content.ReadAll());
  return Content(std::move(bytes));
}

absl::Status ReadTests(const FileTree& tree, Problem& problem) {
  std::vector<std::string> data;
  std::ranges::copy_if(tree.files(), std::back_inserter(data), [](const std::string& file) {
    return absl::StartsWith(file, "data/sample/") || absl::StartsWith(file, "data/secret/");
  });
  for (const TestFiles& files : PairTests(data).tests) {
    Test& test = problem.tests.emplace_back();
    test.name = std::string(absl::StripSuffix(absl::StripPrefix(files.input, "data/"), ".in"));
    test.group = GroupOf(test.name);
    JUIZ_ASSIGN_OR_RETURN(test.input, Hold(tree.Locate(files.input)));
    if (files.answer) {
      JUIZ_ASSIGN_OR_RETURN(test.answer, Hold(tree.Locate(*files.answer)));
    }
  }
  std::ranges::stable_sort(problem.tests, NaturalLess, &Test::name);
  return absl::OkStatus();
}

absl::Status ReadPoints(const std::filesystem::path& folder, Problem& problem) {
  std::set<std::string> groups;
  for (const Test& test : problem.tests) {
    if (absl::StartsWith(test.group, "secret")) groups.insert(test.group);
  }
  for (const std::string& group : groups) {
    double& points = problem.scoring.points[group] = 100.0 / static_cast<double>(groups.size());
    if (problem.scoring.all_or_nothing || group == "secret") continue;
    const auto read = [&](const YAML::Node& yaml) {
      JUIZ_RETURN_IF_ERROR(CheckKeys(yaml, {"max_score"}, {}));
      points = yaml["max_score"].as<double>();
      return absl::OkStatus();
    };
    JUIZ_RETURN_IF_ERROR(ReadYaml(folder, "data/" + group + "/test_group.yaml", read));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Problem> ReadIcpcPackage(const std::filesystem::path& folder) {
  Problem problem{.id = folder.filename(), .title = folder.filename()};
  JUIZ_RETURN_IF_ERROR(ReadYaml(folder, "juiz.yaml", [&](const YAML::Node& yaml) {
    return ReadJuizYaml(yaml, folder, problem);
  }));
  JUIZ_RETURN_IF_ERROR(ReadYaml(
      folder, "problem.yaml", [&](const YAML::Node& yaml) { return ReadMetadata(yaml, problem); }));

  JUIZ_ASSIGN_OR_RETURN(const FileTree tree,
                        FileTree::Open(folder, {.follow_outside_links = true}));
  for (const std::string& file : tree.files()) {
    if (absl::StartsWith(file, "output_validator")) {
      return absl::InvalidArgumentError(file + ": a plugin's problem cannot have its own checker");
    }
    const bool statement = absl::StartsWith(file, "statement/") && absl::EndsWith(file, ".md");
    if (statement && (problem.statement.empty() || absl::EndsWith(file, ".en.md"))) {
      JUIZ_ASSIGN_OR_RETURN(problem.statement, ReadFile(tree.Locate(file)));
    }
  }
  JUIZ_RETURN_IF_ERROR(ReadTests(tree, problem));
  JUIZ_RETURN_IF_ERROR(ReadPoints(folder, problem));
  return problem;
}

}  // namespace juiz
