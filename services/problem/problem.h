// The one model of a problem, whichever package format it was read from.

#ifndef JUIZ_SERVICES_PROBLEM_PROBLEM_H_
#define JUIZ_SERVICES_PROBLEM_PROBLEM_H_

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "juiz/v1/result.pb.h"
#include "services/base/limits.h"
#include "services/blob/content.h"
#include "services/problem/code.h"
#include "services/problem/group.h"
#include "services/problem/kinds.h"

namespace juiz {

// An input that the problem's plugin makes when it is needed.
struct Recipe {
  std::string generator;
  uint64_t seed = 0;
};

// What may differ from one test to the next. Tests share it.
struct TestSettings {
  // What is done to the input and the answer.
  enum class Text {
    kAsSaved,     // They lose a byte-order mark, and CRLF becomes LF.
    kWholeLines,  // A lone CR also becomes LF, and the last line gets one.
    kBinary,      // Nothing.
  };

  // Used when no checker applies.
  Comparison comparison;
  // For the checker, or an ICPC interactor. A testlib checker gets them before its files, and a
  // testlib interactor gets none, since it would take them for files.
  std::vector<std::string> checker_arguments;
  // By a validator's name; under "", for those that are not named.
  std::map<std::string, std::vector<std::string>> validator_arguments;
  // The solution's.
  std::vector<std::string> arguments;
  // The indices of the problem's checkers that apply. If it is unset, all do.
  std::optional<std::vector<size_t>> checkers;
  // Whether the checker may give points for what a run printed before it failed.
  bool scores_failed_runs = false;
  Text text = Text::kAsSaved;
  // How much of a failed output a DMOJ site is sent.
  size_t shown_output_bytes = 0;
};

struct Test {
  // Where a contestant's output comes from, in a problem that takes outputs.
  enum class Output { kHandedIn, kHandedInOrProgram, kProgram };

  std::string name;
  std::string group;
  Content input;  // Empty if there is a recipe, or while it is among the problem's chores.
  std::optional<Content> answer;
  std::optional<Recipe> recipe;
  // Null means the problem's.
  std::shared_ptr<const TestSettings> settings;
  // Those of the other groups in which it stands, where they give the validators other arguments.
  // Its input must be valid under each.
  std::vector<std::shared_ptr<const TestSettings>> other_settings;
  // If not empty, why the test cannot be used.
  std::string fault;
  // The most that it earns in any of its groups. It is unset if no test earns points.
  std::optional<double> points;
  // Whether contestants may see it.
  bool sample = false;
  // It is in a group that only passes or fails, so a score from the checker is a judge error.
  bool unscored = false;
  // It is in a group that has no maximum, so the checker must give it points.
  bool unbounded = false;
  // The highest of its groups' thresholds, as in Member.
  std::optional<double> threshold;
  // The solution and the validators find these in their working folders.
  std::vector<CodeFile> files;
  Output output = Output::kHandedIn;
};

// A test of the package's own validators or checkers. No solution is judged on it.
struct SelfTest {
  Test test;
  // If set, the checkers are tried on this. Otherwise the validators are tried on the input.
  std::optional<Content> output;
  std::set<v1::Verdict> permitted;
};

// What contestants see of a sample, where that is not the test's own file.
struct ShownSample {
  std::optional<Content> input;
  std::optional<Content> answer;
};

// Something more that a package says of a submission, on all the tests or on some.
struct SubmissionRule {
  bool Covers(size_t test) const { return tests.empty() || tests.contains(test); }

  // For a person.
  std::string name;
  // Empty means all.
  std::set<size_t> tests;
  // Each of those must have a permitted verdict and, if any is required, one must have that.
  std::set<v1::Verdict> permitted;
  std::set<v1::Verdict> required;
  // One of them must tell the jury this.
  std::string message;
  // Each of these must earn from the least to the most.
  std::vector<size_t> scored_groups;
  double least_score = 0;
  double most_score = 0;
  // Whether a measured time limit must leave room for the submission on these tests.
  bool sets_time_limit = false;
  // The package says that these times must not bound the time limit, from either side.
  bool ignored_in_timing = false;
};

// A solution that the jury wrote, and what the package says of it.
struct JurySubmission {
  bool has_say_in_time_limit() const {
    return sets_time_limit || std::ranges::any_of(rules, &SubmissionRule::sets_time_limit);
  }

  // It has only a name if there are `outputs`.
  Code code;
  // As the package has it: "accepted", "time-limit-exceeded-or-accepted".
  std::string label;
  // If set, `permitted` and `required` speak of every test, none skipped. Otherwise `permitted`
  // speaks of the submission's one verdict.
  bool over_all_tests = false;
  std::set<v1::Verdict> permitted;
  // If not empty, some test must have one of these.
  std::set<v1::Verdict> required;
  // Whether it must earn the full score, or must not.
  std::optional<bool> full_score;
  // Whether a measured time limit must leave room for it on every test.
  bool sets_time_limit = false;
  // Those on verdicts are there only if `over_all_tests`.
  std::vector<std::shared_ptr<const SubmissionRule>> rules;
  // As in SubmissionRule.
  bool ignored_in_timing = false;
  // For a problem that takes outputs, these are judged in place of a program.
  std::vector<CodeFile> outputs;
};

// How far the time limit must lie from the times of the jury's submissions.
struct TimeMargins {
  // The limit is at least this many times the time of a submission that must not time out.
  double below = 2;
  // A submission that must time out takes at least this many times the limit.
  double above = 1.5;
  // A suggested limit is a multiple of this.
  absl::Duration step = absl::Milliseconds(500);
  // Whether the format demands each margin. If not, a breach is only a warning.
  bool binds_below = false;
  bool binds_above = false;
};

// What a problem asks of the solutions in one language.
struct LanguageRules {
  // Compiler flags, which follow those of the language and the dialect.
  std::vector<std::string> flags;
  // Whether the output is judged in spite of a nonzero exit status, as far as BOCA's is.
  bool ignores_exit_status = false;
  // The output limit is at least this.
  int64_t least_output_bytes = 0;
};

// What must be run before a problem can judge. Importers only read, so they list it here.
struct Chores {
  struct Generation {
    size_t test;
    size_t generator;
    std::vector<std::string> arguments;
    // The file that it writes, or empty for its standard output.
    std::string file;
    // What it reads on standard input.
    Content input;
    // Whether its output is the test's input, and whether its standard error is the answer.
    bool makes_input = true;
    bool makes_answer = false;
    // Where either is zero, the generator has the limit of all jury code.
    absl::Duration time_limit;
    int64_t memory_limit_bytes = 0;
  };
  // The time limit is the slowest time of the submissions that set it, times `multiplier`, rounded
  // up to a multiple of `step`.
  struct Timing {
    double multiplier;
    absl::Duration step;
  };

  // An archive that holds the tests. Until it is unpacked, nothing else is known.
  std::optional<CodeFile> archive;
  std::vector<Code> generators;
  std::vector<Generation> generations;
  // Its outputs are the answers of the tests that have none.
  std::optional<Code> main_solution;
  std::optional<Timing> timing;
  // BOCA's scripts that print limits, by the id of a language.
  std::map<std::string, Code> limit_scripts;
};

// What a checker's score is held to. A breach is a judge error.
enum class ScoreRule {
  kFree,
  kRequired,  // There is one for each output that it accepts.
  kBounded,   // There is none for one that it rejects, and it is within the test's points.
  kUnstated,  // No test has a worth, so any points from testlib stand and accept the output.
  kPercent,   // Points from testlib are hundredths of the test's worth.
};

struct PluginReference {
  std::filesystem::path library;
  std::string service;
};

struct Problem {
  bool is_batch() const { return std::holds_alternative<BatchProblem>(kind); }
  bool takes_outputs() const { return std::holds_alternative<OutputOnlyProblem>(kind); }
  bool takes_program() const {
    return !takes_outputs() || std::get<OutputOnlyProblem>(kind).takes_program;
  }
  // Whether a test ends in one output that is held to its answer, and that no jury program has seen
  // being made. Only then are a test's own files fit to show, or to check in another way.
  bool has_plain_outputs() const {
    return PartnerIn(kind) == nullptr && !std::holds_alternative<MultiPassProblem>(kind);
  }

  // Whether the package says what a solution that is partly right earns.
  bool states_points() const {
    if (groups.empty() || groups_share_evenly) return false;
    const Group& root = groups[0];
    return root.aggregation != Group::Aggregation::kAllOrNothing || root.sums_checker_points;
  }

  // The programs that take part in judging a solution.
  std::vector<const JuryProgram*> jury_programs() const {
    std::vector<const JuryProgram*> programs;
    if (const JuryProgram* partner = PartnerIn(kind)) programs.push_back(partner);
    for (const JuryProgram& checker : checkers) programs.push_back(&checker);
    if (scorer) programs.push_back(&*scorer);
    return programs;
  }

  std::string id;
  std::string title;
  // For a person: "ICPC 2025-09", "bare tests".
  std::string format;
  std::string statement;
  // What was passed over, such as a validator in a language that is not run.
  std::vector<std::string> notices;

  Limits limits;
  TimeMargins time_margins;
  // A solution may last at least this much longer than its time limit.
  absl::Duration extra_wall_time;
  // It may also last at least this many times its time limit.
  double wall_time_factor = 1;
  // Whether what a solution prints reaches the interactor at once, even if it never flushes.
  bool unbuffered = false;
  // The limits of the languages that have their own, by language id.
  std::map<std::string, Limits> language_limits;
  std::map<std::string, LanguageRules> language_rules;
  // The files that a solution reads and writes; empty for standard input and output.
  std::string input_file;
  std::string output_file;
  // Whether a solution that leaves no `output_file` has an empty output instead of a wrong answer.
  bool output_file_is_optional = false;
  // Names under which a solution may also open its standard input and output. They may be empty.
  std::string stdin_file;
  std::string stdout_file;
  // Jury code that is compiled with a submission, by the id of a language; under "", for any other.
  // A file replaces the submission's of the same name.
  std::map<std::string, std::vector<CodeFile>> included;
  // If not empty, what a grader among those calls the submission's main file, less its extension.
  // With no grader, it is the class at which a submission starts, if it has one of that name.
  std::string submission_name;
  // If not empty, the included file of this name, less its extension, is the grader.
  std::string grader_name;
  // It is put at the start of a submission's main file.
  std::string source_prefix;
  // Whether a language for which nothing is included is refused, since it would bypass the grader.
  bool needs_grader = false;
  // The dialect of the sources that are judged on it, unless they have their own.
  std::string dialect;

  ProblemKind kind;
  TestSettings settings;
  // An output goes through them in order, up to the first that does not accept it.
  std::vector<JuryProgram> checkers;
  // Whether an ICPC checker or interactor writes a score.
  bool checker_scores = false;
  ScoreRule score_rule = ScoreRule::kFree;
  // What a test that a caller sends is worth. It is set if all of the problem's that earn points
  // agree.
  std::optional<double> usual_points;
  // It scores the groups that have `scorer_arguments`, by the ICPC's convention or by testlib's.
  std::optional<JuryProgram> scorer;
  std::vector<JuryProgram> validators;
  std::vector<SelfTest> self_tests;

  // Each runs once, in this order.
  std::vector<Test> tests;
  // The first is the root, whose verdict and score are the solution's.
  std::vector<Group> groups;
  // The package gives the groups no points, so the importer gave them equal shares.
  bool groups_share_evenly = false;
  // By the index of a test.
  std::map<size_t, ShownSample> shown;

  std::vector<JurySubmission> submissions;
  Chores chores;
  // Its library is empty if the problem has no plugin.
  PluginReference plugin;
};

// Sets the tests' points and the problem's usual points, from its groups.
inline void SetTestPoints(Problem& problem) {
  std::set<double> worths;
  for (const Group& group : problem.groups) {
    for (const Member& member : group.members) {
      if (!member.test) continue;
      std::optional<double>& points = problem.tests[*member.test].points;
      points = std::max(points.value_or(0), member.points);
      if (member.points > 0) worths.insert(member.points);
    }
  }
  if (worths.size() == 1) problem.usual_points = *worths.begin();
  if (worths.empty()) {
    for (Test& test : problem.tests) test.points.reset();
  }
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_PROBLEM_H_
