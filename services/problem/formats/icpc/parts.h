// What the parts of the ICPC importer share.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PARTS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PARTS_H_

#include <yaml-cpp/yaml.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/language/registry.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

// The settings in a juiz.yaml.
struct JuizSettings {
  std::string plugin;
  std::string schema;
  bool compares_lines = false;
  std::vector<Test> generated;
};

// What a testdata.yaml says of scores. A folder inherits each from the one above.
struct LegacyGrading {
  std::optional<bool> stop_on_failure;
  std::optional<double> accept_score;
  std::optional<double> reject_score;
  // Either end may be infinite. The lower is NaN if it is no number.
  std::optional<ScoreRange> range;
};

// What the package's top says about how the rest is to be read.
struct IcpcPlan {
  enum class Version { kLegacy, kDraft, k2025 };

  const LanguageRegistry& languages;
  Version version = Version::kLegacy;
  bool scoring = false;
  bool interactive = false;
  bool multi_pass = false;
  bool submit_answer = false;
  bool lower_is_better = false;
  int most_passes = 2;
  bool custom_validation = false;
  // These come before a folder's own flags.
  std::vector<std::string> checker_flags;
  // The grading in problem.yaml, which overrides that of every folder.
  LegacyGrading grading;
  // A package with a juiz.yaml gets Juiz's default limits and natural order, and skips no test.
  std::optional<JuizSettings> juiz;
  // Whether folders are set by testdata.yaml and the legacy grader, rather than by test_group.yaml.
  bool uses_testdata = true;
};

// From "{{name}}" to its value.
using IcpcConstants = std::map<std::string, std::string>;

IcpcConstants ReadIcpcConstants(const YAML::Node& yaml);

// Gives nothing if `text` names no constant.
std::optional<std::string> WithIcpcConstants(absl::string_view text,
                                             const IcpcConstants& constants);

// Adds a notice if the package has a test plan, and data/ lacks any of its tests.
void NoteUnbuiltTests(const Package& package, const LanguageRegistry& languages, Problem& problem);

// Drops the files whose names make them no part of the package, and fills in the constants.
absl::Status PrepareIcpcFiles(Package& package, const IcpcPlan& plan,
                              const IcpcConstants& constants, Problem& problem);

absl::StatusOr<JuizSettings> ReadJuizSettings(const Package& package);

// Reads everything but the plugin. Tests may lack answers if `juiz` names one.
absl::Status ImportIcpcWith(Package package, const LanguageRegistry& languages,
                            std::optional<JuizSettings> juiz, Problem& problem);

// Takes the time limit and the title from DOMjudge's files, if problem.yaml states none. The
// checker must be read first.
absl::Status ReadDomjudgeFiles(const Package& package, bool has_title, Problem& problem);

// The verdicts that a source's @EXPECTED_RESULTS@ line names. Empty if it has no such line.
std::set<v1::Verdict> DomjudgeExpectedResults(const Code& code);

// Each path under data/, less ".in", with its test's index. Copies of a test share one.
using IcpcTestNames = std::vector<std::pair<std::string, size_t>>;

using IcpcRules = std::vector<std::shared_ptr<const SubmissionRule>>;

// What the submissions need to know of data/.
struct IcpcData {
  IcpcTestNames tests;
  // The ranges that hold an accepted submission's scores, where judging does not check them.
  IcpcRules range_rules;
};

// Reads the output validators, which settle the kind of the problem, and the input validators.
absl::Status ReadIcpcValidators(const Package& package, const IcpcPlan& plan, Problem& problem);

// Reads the program in graders/.
absl::Status ReadIcpcGrader(const Package& package, const IcpcPlan& plan, Problem& problem);

// Whether a file of this name stands anywhere under data/.
bool HasDataFileNamed(const Package& package, absl::string_view name);

// Reads the tests and groups under data/. The checker and the validators must be read first.
absl::StatusOr<IcpcData> ReadIcpcData(const Package& package, const IcpcPlan& plan,
                                      Problem& problem);

// Reads include/.
void ReadIcpcIncluded(const Package& package, const LanguageRegistry& languages, Problem& problem);

// Reads submissions/.
absl::Status ReadIcpcSubmissions(const Package& package, const IcpcPlan& plan, const IcpcData& data,
                                 Problem& problem);

inline constexpr char kIcpcRulesPath[] = "submissions/submissions.yaml";

// Applies that file to the submissions, which must already have their folders' defaults.
absl::Status ReadIcpcRules(const Package& package, const LanguageRegistry& languages,
                           const IcpcTestNames& tests, Problem& problem);

// The format has four verdicts, and each stands for some of ours. Throws on any other name.
std::set<v1::Verdict> IcpcVerdicts(const std::vector<std::string>& names);

// The id of the language that one of the format's codes stands for. Empty for "default".
std::string IcpcLanguage(const LanguageRegistry& languages, const std::string& code);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PARTS_H_
