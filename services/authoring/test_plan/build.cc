#include "services/authoring/test_plan/build.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/authoring/bounded_draft.h"
#include "services/authoring/package_schema.h"
#include "services/authoring/test_maker.h"
#include "services/authoring/test_plan/planned_input.h"
#include "services/base/digest.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"
#include "services/judge/reference.h"
#include "services/problem/importer.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz {
namespace {

// A Rule is the digest of all that a run depends on.
class Rule {
 public:
  Rule& Add(absl::string_view text) {
    absl::StrAppend(&text_, text.size(), ":", text);
    return *this;
  }
  Rule& Add(const Words& words) {
    for (const std::string& word : words) Add(word);
    return Add(absl::StrCat(words.size()));
  }
  absl::Status Add(const std::vector<CodeFile>& files) {
    for (const CodeFile& file : files) {
      JUIZ_ASSIGN_OR_RETURN(const std::string bytes, file.content.ReadAll());
      Add(file.name).Add(Digest(bytes));
    }
    return absl::OkStatus();
  }

  std::string Finish() const { return Digest(text_).substr(0, 24); }

 private:
  std::string text_;
};

std::string DraftPath(const std::string& rule, const std::string& ending) {
  return absl::StrCat(".juiz/made/", rule, ending);
}

class TestBuilder {
 public:
  TestBuilder(const Package& package, const BuildOptions& options, Draft& draft, JuryRuns& runs)
      : package_(package), options_(options), draft_(draft), bounded_(draft), runs_(runs) {}

  absl::StatusOr<TestBuild> Build() {
    JUIZ_RETURN_IF_ERROR(ReadWithin({.cancellation = &runs_.cancellation()}, package_, [&] {
      JUIZ_ASSIGN_OR_RETURN(plan_, ReadTestPlan(package_, runs_.judge().languages()));
      return absl::OkStatus();
    }));
    JUIZ_ASSIGN_OR_RETURN(lock_, ReadTestLock(package_));
    build_.notices = std::move(plan_.notices);
    files_.resize(plan_.tests.size());
    if (!options_.rebuilds) FindEarlierRuns();

    JUIZ_RETURN_IF_ERROR(MakeInputs());
    JUIZ_ASSIGN_OR_RETURN(const LoadedProblem loaded, Load());
    const std::string input_rules = DigestOfInputRules(Staged());
    if (options_.validates)
      JUIZ_RETURN_IF_ERROR(Validate(loaded, options_.rebuilds || input_rules != lock_.input_rules));
    JUIZ_RETURN_IF_ERROR(MakeAnswers(loaded.problem));
    JUIZ_RETURN_IF_ERROR(FollowLinks());
    NoteDuplicates();

    BuiltFiles wanted = Wanted();
    // A person's own files are not locked, or they would go when their test leaves the plan.
    for (const std::string& path : manual_) {
      wanted.erase(path);
      lock_.files.erase(path);
    }
    ListChanges(package_, lock_, wanted, input_rules, build_);
    build_.summary.set_test_count(std::ranges::count_if(plan_.tests, &PlannedTest::is_judged));
    return std::move(build_);
  }

 private:
  // Finds what the runs of the last build made, wherever the package still has it.
  void FindEarlierRuns() {
    std::map<std::string, const PackageFile*> by_digest;
    for (const auto& [path, file] : package_) by_digest[file.digest] = &file;
    std::set<std::string> incomplete;
    for (const auto& [path, locked] : lock_.files) {
      const auto file = by_digest.find(locked.digest);
      if (file == by_digest.end()) {
        incomplete.insert(locked.rule);
      } else if (!locked.rule.empty()) {
        by_rule_[locked.rule][SplitTestPath(path).second] = {*file->second, locked.rule};
      }
    }
    for (const std::string& rule : incomplete) by_rule_.erase(rule);
  }

  // Takes what was added to the draft into `by_rule_`.
  absl::Status TakeRuns() {
    JUIZ_ASSIGN_OR_RETURN(const Package all, draft_.Commit());
    const std::string folder = DraftPath("", "");
    for (const auto& [path, file] : FilesUnder(all, folder)) {
      const auto [rule, ending] = SplitTestPath(path.substr(folder.size()));
      by_rule_[rule][ending] = {file, rule};
    }
    return absl::OkStatus();
  }

  // Every file that the plan gives so far.
  BuiltFiles Wanted() const {
    BuiltFiles wanted;
    for (const auto& [path, file] : plan_.settings) wanted[path] = {file};
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& test = plan_.tests[i];
      for (const auto& [ending, file] : files_[test.original.value_or(i)])
        wanted[test.path(ending)] = file;
    }
    return wanted;
  }

  // The package, with those files and no other tests.
  Package Staged() const {
    Package staged = package_;
    std::erase_if(staged, [&](const auto& entry) {
      const std::string& path = entry.first;
      const bool is_test = path.starts_with("data/") && !SplitTestPath(path).second.empty() &&
                           !path.ends_with(".yaml") && !absl::StrContains(path, ".files/");
      return is_test || path == kTestPlanPath || IsAsLocked(path);
    });
    for (const auto& [path, built] : Wanted()) staged[path] = built.file;
    return staged;
  }

  absl::StatusOr<LoadedProblem> Load() const {
    Package staged = Staged();
    // With no digests, equal tests stay apart under their own names.
    for (auto& [path, file] : staged) {
      if (path.starts_with("data/")) file.digest.clear();
    }
    // It keeps the mark of an ICPC package.
    staged.try_emplace("data/secret/.keep");
    LoadedProblem loaded;
    JUIZ_ASSIGN_OR_RETURN(loaded.problem,
                          ReadUnfinishedPackage(staged, runs_.judge().languages(), "",
                                                {.cancellation = &runs_.cancellation()}));
    JUIZ_ASSIGN_OR_RETURN(loaded.schema, ReadPackageSchema(package_));
    return loaded;
  }

  bool IsAsLocked(const std::string& path) const {
    return lock_.files.contains(path) && package_.contains(path) &&
           lock_.files.at(path).digest == package_.at(path).digest;
  }

  // Unless the test names a group of the schema, it gets the last in which its folder lies.
  static v1::Inputs InputsOf(const PlannedTest& test, const schema::Schema* schema) {
    v1::Inputs inputs = *test.from_schema;
    if (schema == nullptr || !inputs.group().empty()) return inputs;
    for (const std::string& group : schema->input().groups) {
      if (schema::LiesIn(absl::StripSuffix(FolderOf(test.name), "/"), group))
        inputs.set_group(group);
    }
    return inputs;
  }

  absl::Status MakeInputs() {
    std::map<std::string, Rule> programs;
    for (const auto& [path, code] : plan_.programs)
      JUIZ_RETURN_IF_ERROR(programs[path].Add(code.files));
    const auto loaded = std::make_shared<LoadedProblem>();
    if (std::ranges::any_of(plan_.tests, [](const auto& test) { return !!test.from_schema; })) {
      JUIZ_ASSIGN_OR_RETURN(*loaded, Load());
      if (loaded->schema != nullptr) programs[""].Add(Digest(loaded->schema->Descriptors()));
    }

    std::vector<std::string> rules(plan_.tests.size());
    std::vector<size_t> unmade;
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& test = plan_.tests[i];
      if (!test.is_generated()) continue;
      Rule rule = programs[test.generator];
      if (test.from_schema) rule.Add(InputsOf(test, loaded->schema.get()).SerializeAsString());
      // The lock has no record of a file that the plan replaces.
      for (const auto& [ending, file] : test.files) rule.Add(ending);
      rules[i] = rule.Add(test.Arguments(0)).Finish();
      if (by_rule_.try_emplace(rules[i]).second) unmade.push_back(i);
    }
    std::vector<char> capped(plan_.tests.size());
    const auto make = [&](size_t job) {
      const PlannedTest& test = plan_.tests[unmade[job]];
      const absl::StatusOr<MadeFiles> made =
          test.from_schema ? MakeFromSchema(loaded, InputsOf(test, loaded->schema.get()), runs_)
                           : RunPlannedGenerator(plan_.programs.at(test.generator), test, runs_);
      JUIZ_RETURN_IF_ERROR(WithContext(test.name + ", by " + DescribeCommand(test), made.status()));
      capped[unmade[job]] = static_cast<char>(made->capped);
      for (const auto& [ending, content] : made->files)
        JUIZ_RETURN_IF_ERROR(bounded_.Add(DraftPath(rules[unmade[job]], ending), content));
      return absl::OkStatus();
    };
    JUIZ_RETURN_IF_ERROR(runs_.ForEach("generating inputs", unmade.size(), make));
    JUIZ_RETURN_IF_ERROR(TakeRuns());
    build_.summary.set_generator_runs(unmade.size());

    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& test = plan_.tests[i];
      if (!rules[i].empty()) files_[i] = by_rule_.at(rules[i]);
      if (test.is_manual) TakeManualFiles(test, files_[i]);
      for (const auto& [ending, file] : test.files) files_[i][ending] = {file};
      if (capped[i] == 0) continue;
      build_.notices.push_back(test.name +
                               " is smaller than its size asks for; raise --input-limit");
    }
    return absl::OkStatus();
  }

  void TakeManualFiles(const PlannedTest& test, BuiltFiles& files) {
    for (const std::string ending : kTestFileEndings) {
      const std::string path = test.path(ending);
      if (!package_.contains(path) || (ending == ".ans" && IsAsLocked(path))) continue;
      files[ending] = {package_.at(path)};
      manual_.push_back(path);
    }
  }

  absl::Status Validate(LoadedProblem loaded, bool checks_all) {
    std::map<std::string, const PlannedTest*> fresh;
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& test = plan_.tests[i];
      const size_t original = test.original.value_or(i);
      const auto input = files_[original].find(".in");
      const std::string path = test.path(".in");
      if (input == files_[original].end()) continue;
      const bool is_known =
          IsAsLocked(path) && lock_.files.at(path).digest == input->second.file.digest;
      if (checks_all || !is_known) fresh[test.name] = &plan_.tests[original];
    }
    std::erase_if(loaded.problem.tests,
                  [&](const Test& test) { return !fresh.contains(test.name); });
    loaded.problem.groups.clear();
    if (loaded.problem.tests.empty()) return absl::OkStatus();
    const size_t total = loaded.problem.tests.size();
    absl::StatusOr<EvaluationRequest> request =
        PlanValidation(std::make_shared<LoadedProblem>(std::move(loaded)), /*problem_tests=*/true);
    // The package has nothing to validate with.
    if (!request.ok()) return absl::OkStatus();
    return runs_.Evaluate(*std::move(request), [&](const EvaluationEvent& event) {
      for (const v1::TestResult& result : ResultsIn(event)) {
        runs_.Report("validating inputs", result.index(), total);
        const v1::Verdict verdict = result.verdict();
        if (verdict == v1::VERDICT_ACCEPTED || verdict == v1::VERDICT_UNCHECKED) continue;
        const PlannedTest& test = *fresh.at(result.name());
        return absl::FailedPreconditionError(
            absl::StrCat(DescribeFailure(result), result.jury_message().empty() ? "" : ": ",
                         PrintableLines(absl::StripAsciiWhitespace(result.jury_message())),
                         test.is_generated() ? "; its command is " + DescribeCommand(test) : ""));
      }
      return absl::OkStatus();
    });
  }

  // Nothing if the test may have none, or if the package has none yet.
  std::optional<Code> SolutionOf(const PlannedTest& test, const Problem& problem) const {
    if (!test.solution) return ChooseReference(runs_.judge(), problem);
    if (test.solution->empty()) return std::nullopt;
    // The package may say more of how a submission is compiled.
    for (const JurySubmission& submission : problem.submissions) {
      if (submission.code.name == *test.solution) return submission.code;
    }
    return plan_.programs.at(*test.solution);
  }

  absl::Status MakeAnswers(const Problem& problem) {
    struct Answerer {
      std::optional<Code> code;
      Rule rule;
      std::vector<Test> tests;
    };
    std::map<std::optional<std::string>, Answerer> solutions;
    std::map<std::string, const Test*> tests;
    for (const Test& test : problem.tests) tests[test.name] = &test;
    std::map<std::string, std::string> rules;
    Words unanswered;
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& planned = plan_.tests[i];
      if (planned.original || !tests.contains(planned.name) || files_[i].contains(".ans")) continue;
      if (!problem.has_plain_outputs()) {
        files_[i][".ans"] = {{Content(), Digest("")}};
        continue;
      }
      const auto [entry, is_new] = solutions.try_emplace(planned.solution);
      Answerer& solution = entry->second;
      if (is_new) solution.code = SolutionOf(planned, problem);
      if (!solution.code) {
        unanswered.push_back(planned.name);
        continue;
      }
      if (is_new) {
        JUIZ_RETURN_IF_ERROR(solution.rule.Add(solution.code->files));
        for (const auto& [language, files] : problem.included)
          JUIZ_RETURN_IF_ERROR(solution.rule.Add(files));
      }
      const Test& test = *tests.at(planned.name);
      Rule rule = solution.rule;
      JUIZ_RETURN_IF_ERROR(rule.Add(test.files));
      rules[test.name] =
          rule.Add(files_[i].at(".in").file.digest).Add(test.settings->arguments).Finish();
      if (!by_rule_.try_emplace(rules[test.name]).second) continue;
      solution.tests.emplace_back(test).answer.reset();
      build_.summary.set_solution_runs(build_.summary.solution_runs() + 1);
    }

    for (auto& [path, solution] : solutions) {
      if (!solution.code) continue;
      Problem own = problem;
      own.kind = BatchProblem();
      own.tests = std::move(solution.tests);
      JUIZ_RETURN_IF_ERROR(
          RunForAnswers(std::move(own), *solution.code, runs_.judge().jury_limits(), runs_,
                        [&](const Test& test, const Content& output) {
                          return bounded_.Add(DraftPath(rules.at(test.name), ".ans"), output);
                        }));
    }
    JUIZ_RETURN_IF_ERROR(TakeRuns());
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const auto rule = rules.find(plan_.tests[i].name);
      if (rule != rules.end()) files_[i].merge(BuiltFiles(by_rule_.at(rule->second)));
    }
    if (unanswered.empty()) return absl::OkStatus();
    build_.notices.push_back(absl::StrCat("there is no solution to answer ", unanswered.size(),
                                          " of the tests, such as ", unanswered[0],
                                          "; add an accepted submission, or name a `solution`"));
    return absl::OkStatus();
  }

  absl::Status FollowLinks() {
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      for (const auto& [ending, target] : plan_.tests[i].links) {
        if (!files_[i].contains(target)) {
          return Refuse(kTestPlanPath, ": ", plan_.tests[i].name, ": it links to ", Quoted(target),
                        ", which it does not have");
        }
        files_[i][ending] = {files_[i].at(target).file};
      }
    }
    return absl::OkStatus();
  }

  void NoteDuplicates() {
    std::map<std::string, std::string> names;
    for (size_t i = 0; i < plan_.tests.size(); ++i) {
      const PlannedTest& test = plan_.tests[i];
      const BuiltFiles& files = files_[i];
      if (!test.is_judged() || test.is_repeat || !files.contains(".in")) continue;
      const std::string settings = files.contains(".yaml") ? files.at(".yaml").file.digest : "";
      const auto [first, is_new] =
          names.try_emplace(files.at(".in").file.digest + settings, test.name);
      if (!is_new) build_.notices.push_back(test.name + " has the same input as " + first->second);
    }
  }

  const Package& package_;
  const BuildOptions& options_;
  Draft& draft_;
  BoundedDraft bounded_;
  JuryRuns& runs_;
  TestPlan plan_;
  TestLock lock_;
  // The files of each run, by its rule. One that is about to run has none.
  std::map<std::string, BuiltFiles> by_rule_;
  // Those of each of the plan's tests, but for the copies.
  std::vector<BuiltFiles> files_;
  // The paths of the files that the plan takes from data/ as they are.
  Words manual_;
  TestBuild build_;
};

}  // namespace

absl::StatusOr<TestBuild> BuildTests(const Package& package, const BuildOptions& options,
                                     Draft& draft, JuryRuns& runs) {
  if (!package.contains(kTestPlanPath))
    return Refuse("the package has no ", kTestPlanPath,
                  "; docs/test-plan.md shows how to write one");
  absl::StatusOr<TestBuild> build = TestBuilder(package, options, draft, runs).Build();
  // The plan's own words may be any bytes.
  if (!build.ok())
    return absl::Status(build.status().code(), PrintableLines(build.status().message()));
  for (std::string& notice : build->notices) notice = Printable(notice);
  return build;
}

}  // namespace juiz
