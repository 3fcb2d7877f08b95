// The tests with which an ICPC package tries its own validators.

#include <map>

#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/problem/formats/icpc/folder.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

enum class Trial { kInvalidInput, kInvalidOutput, kValidOutput };

std::optional<Trial> TrialOf(absl::string_view folder) {
  // The draft had the names in the plural.
  const absl::string_view name = absl::StripSuffix(absl::StripSuffix(folder, "/"), "s");
  if (name == "data/invalid_input") return Trial::kInvalidInput;
  if (name == "data/invalid_output") return Trial::kInvalidOutput;
  if (name == "data/valid_output") return Trial::kValidOutput;
  return std::nullopt;
}

struct SelfTestReader {
  // The settings of each folder above the test, and then its own, lie over those of data/.
  absl::StatusOr<TestSettings> SettingsOf(const std::string& base) const {
    InheritedSettings own = top.Copy();
    const auto read = [&](const YAML::Node& yaml) { return own.Read(yaml, problem); };
    for (size_t end = base.find('/'); (end = base.find('/', end + 1)) != base.npos;) {
      JUIZ_RETURN_IF_ERROR(
          ReadYamlIfPresent(package, base.substr(0, end + 1) + settings_name, read));
    }
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package, base + ".yaml", read));
    return own.ForTests(plan, problem);
  }

  absl::Status Add(Trial trial, const std::string& base) const {
    JUIZ_ASSIGN_OR_RETURN(TestSettings settings, SettingsOf(base));
    // Its line endings may be the very fault.
    if (trial == Trial::kInvalidInput) settings.text = TestSettings::Text::kBinary;
    SpendMemory(2 * (sizeof(SelfTest) + base.size()));
    Test test{.name = std::string(absl::StripPrefix(base, "data/")),
              .input = package.at(base + ".in").content,
              .settings = std::make_shared<TestSettings>(std::move(settings))};
    if (trial == Trial::kInvalidInput) {
      problem.self_tests.push_back({std::move(test), std::nullopt, {v1::VERDICT_INVALID_INPUT}});
      return absl::OkStatus();
    }
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* answer, NeedFile(package, base + ".ans"));
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* output, NeedFile(package, base + ".out"));
    test.answer = answer->content;
    problem.self_tests.push_back({test, std::nullopt, {v1::VERDICT_ACCEPTED}});
    problem.self_tests.push_back(
        {std::move(test), output->content,
         trial == Trial::kValidOutput ? std::set{v1::VERDICT_ACCEPTED} : IcpcVerdicts({"WA"})});
    return absl::OkStatus();
  }

  const Package& package;
  const IcpcPlan& plan;
  const InheritedSettings& top;
  const std::string& settings_name;
  Problem& problem;
};

}  // namespace

bool HoldsIcpcSelfTests(const std::string& entry) {
  return entry.ends_with('/') && TrialOf(entry).has_value();
}

void ReadIcpcSelfTests(const Package& package, const IcpcPlan& plan, const InheritedSettings& top,
                       const std::string& settings_name, Problem& problem) {
  const SelfTestReader reader{package, plan, top, settings_name, problem};
  for (const std::string& folder : EntriesOf(package, "data/")) {
    const std::optional<Trial> trial = folder.ends_with('/') ? TrialOf(folder) : std::nullopt;
    if (!trial) continue;
    if (trial != Trial::kInvalidInput && !problem.has_plain_outputs()) {
      problem.notices.push_back(folder +
                                " is passed over: the problem is interactive or multi-pass");
      continue;
    }
    for (const auto& [path, file] : FilesUnder(package, folder)) {
      if (!path.ends_with(".in")) continue;
      // A fault here changes no verdict, so it is no reason to refuse the package.
      const absl::Status status = reader.Add(*trial, std::string(absl::StripSuffix(path, ".in")));
      if (status.ok()) continue;
      AddNotice(problem.notices, absl::StrCat(path, " is passed over: ", status.message()));
    }
  }
}

}  // namespace juiz
