#include "services/authoring/examiner.h"

#include <algorithm>
#include <ranges>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/verdict_text.h"
#include "services/judge/reference.h"
#include "services/judge/scorer.h"
#include "services/judge/wire_limits.h"
#include "services/runner/plugin/plugin_runner.h"

namespace juiz {
namespace {

using schema::Strictness;

constexpr double kTimeMargin = 1.25;
constexpr size_t kLogShown = 2000;
constexpr int kOtherReferencesAsked = 2;

v1::TestResult RunOne(const Pipeline& pipeline, const Test& test, const Cancellation& cancellation,
                      Content* output = nullptr) {
  v1::TestResult result;
  pipeline.Run({&test, 1}, cancellation, [&](v1::TestResult& reported, Content& written) {
    result = std::move(reported);
    if (output != nullptr) *output = std::move(written);
  });
  return result;
}

// The settings for each way of calling the validators. Those of the last groups come first, since
// they tend to allow the most.
std::vector<std::shared_ptr<const TestSettings>> GroupsOf(const Problem& problem) {
  const auto usual = std::make_shared<const TestSettings>(problem.settings);
  std::vector<std::shared_ptr<const TestSettings>> groups;
  for (size_t i = problem.tests.size(); i-- > 0;) {
    const auto& settings = problem.tests[i].settings ? problem.tests[i].settings : usual;
    const auto same = [&](const auto& other) {
      return other->validator_arguments == settings->validator_arguments;
    };
    if (std::ranges::none_of(groups, same)) groups.push_back(settings);
  }
  if (groups.empty()) groups.push_back(usual);
  return groups;
}

bool HaveSameMainFile(const Code& one, const Code& other) {
  return !one.files.empty() && !other.files.empty() &&
         one.files[0].content.ReadAll() == other.files[0].content.ReadAll();
}

}  // namespace

bool Finding::blames_solution() const {
  return IsFailure(verdict()) && verdict() != v1::VERDICT_INVALID_INPUT &&
         verdict() != v1::VERDICT_JUDGE_ERROR;
}

absl::StatusOr<std::unique_ptr<Examiner>> Examiner::Open(const LoadedProblem& loaded,
                                                         const v1::Matchup& matchup, Steps last,
                                                         JuryRuns& runs, Priority priority) {
  std::unique_ptr<Examiner> examiner(new Examiner(loaded, runs.judge()));
  JUIZ_RETURN_IF_ERROR(examiner->Choose(matchup, last));
  JUIZ_RETURN_IF_ERROR(
      runs.EachInSlot(3, priority, [&](int64_t job, const Cancellation& cancellation) {
        if (job == 0 && last >= Steps::kJudge) return examiner->PrepareSolution(cancellation);
        if (job == 1 && last >= Steps::kAnswer) return examiner->PrepareReference(cancellation);
        return job == 2 ? examiner->PrepareRules(cancellation) : absl::OkStatus();
      }));
  return examiner;
}

absl::Status Examiner::Choose(const v1::Matchup& matchup, Steps last) {
  const Plugin* plugin = loaded_.plugin.get();
  Limits& limits = solution_spec_.limits = loaded_.problem.limits;
  if (matchup.has_source()) {
    JUIZ_ASSIGN_OR_RETURN(const Code code, CodeCompiler::Admit(matchup.source()));
    solution_spec_.subject = code;
    limits = judge_.LimitsFor(loaded_.problem, code);
  } else if (last == Steps::kJudge) {
    JUIZ_ASSIGN_OR_RETURN(const uint32_t solver, FindSolver(loaded_, matchup.solver()));
    solution_spec_.subject = PipelineSpec::Solver{solver};
    started_.set_solver(plugin->offer().solvers[solver]);
    // No solver may vouch for itself.
    reference_solver_ = solver == 0 ? 1 : 0;
  }
  JUIZ_ASSIGN_OR_RETURN(limits, FromWire(matchup.limits(), limits));
  *started_.mutable_problem() = Describe(loaded_);
  *started_.mutable_problem()->mutable_limits() = ToWire(limits);
  if (last == Steps::kAdmit) return absl::OkStatus();

  reference_is_given_ = matchup.has_reference();
  if (reference_is_given_) {
    JUIZ_ASSIGN_OR_RETURN(Code code, CodeCompiler::Admit(matchup.reference()));
    if (!code.files.empty()) code.name = code.files[0].name;
    references_.push_back(std::move(code));
  } else if (plugin == nullptr || reference_solver_ >= plugin->offer().solvers.size()) {
    references_ = AcceptedSubmissions(loaded_.problem);
    if (references_.empty()) {
      return absl::InvalidArgumentError(
          "the problem has no accepted submission to give the answers; name a reference");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::CompileResult>> Examiner::Build(
    const PipelineSpec& spec, std::unique_ptr<const Pipeline>& pipeline,
    const Cancellation& cancellation) const {
  JUIZ_ASSIGN_OR_RETURN(BuiltPipeline built, BuildPipeline(judge_, loaded_, spec, cancellation));
  pipeline = std::move(built.pipeline);
  return std::move(built.compile);
}

absl::Status Examiner::PrepareSolution(const Cancellation& cancellation) {
  JUIZ_ASSIGN_OR_RETURN(compile_, Build(solution_spec_, solution_, cancellation));
  if (solution_ == nullptr) return absl::OkStatus();
  PipelineSpec with_margin = solution_spec_;
  with_margin.limits.time *= kTimeMargin;
  // This is the same program, from the cache.
  JUIZ_ASSIGN_OR_RETURN(auto again, Build(with_margin, solution_with_margin_, cancellation));
  if (solution_with_margin_ == nullptr) compile_ = std::move(again);
  return absl::OkStatus();
}

absl::Status Examiner::PrepareReference(const Cancellation& cancellation) {
  if (!loaded_.problem.checkers.empty() &&
      !std::holds_alternative<MultiPassProblem>(loaded_.problem.kind)) {
    JUIZ_RETURN_IF_ERROR(Build({PipelineSpec::Answers()}, answer_checker_, cancellation).status());
  }
  if (references_.empty()) {
    started_.set_reference("solver " + loaded_.plugin->offer().solvers[reference_solver_]);
    const Limits limits = ForOwnCode(loaded_.problem.limits, solution_spec_.limits);
    const PipelineSpec::Solver strict{reference_solver_, Strictness::kProduced};
    // A solver holds an input to the plugin's own schema, which has no group's rules.
    if (loaded_.schema->input().group.empty())
      JUIZ_RETURN_IF_ERROR(Build({strict, limits}, strict_reference_, cancellation).status());
    return Build({PipelineSpec::Solver{reference_solver_}, limits}, reference_, cancellation)
        .status();
  }
  absl::Status first_failure;
  for (const Code& code : references_) {
    const std::string name = Printable(code.name);
    const Limits own = judge_.LimitsFor(loaded_.problem, code);
    const Limits relaxed = ForOwnCode(own, solution_spec_.limits);
    const auto compile = Build({code, relaxed}, reference_, cancellation);
    if (reference_ != nullptr) {
      started_.set_reference(name);
      other_references_ = absl::MakeConstSpan(references_).subspan(&code - references_.data() + 1);
      const double allowance =
          (*compile)->limits().time_seconds() / absl::ToDoubleSeconds(relaxed.time);
      if (!reference_is_given_) reference_time_ = own.time * allowance;
      return absl::OkStatus();
    }
    first_failure.Update(compile.ok() ? absl::FailedPreconditionError(absl::StrCat(
                                            "the reference ", name, " does not compile:\n",
                                            PrintableLines((*compile)->log().substr(0, kLogShown))))
                                      : WithContext("the reference " + name, compile.status()));
  }
  return first_failure;
}

absl::Status Examiner::PrepareRules(const Cancellation& cancellation) {
  groups_ = GroupsOf(loaded_.problem);
  for (const Strictness strictness : {Strictness::kAccepted, Strictness::kProduced}) {
    if (loaded_.schema == nullptr) break;
    const PipelineSpec spec{Validation{loaded_.schema, loaded_.plugin, strictness},
                            loaded_.problem.limits};
    JUIZ_RETURN_IF_ERROR(
        Build(spec, rules_[static_cast<size_t>(strictness)], cancellation).status());
  }
  if (!loaded_.uses_validators()) return absl::OkStatus();
  // A validator that cannot run vouches for nothing.
  return Build({PipelineSpec::PackageValidators{.all_must_run = true}}, validators_, cancellation)
      .status();
}

Finding Examiner::Admit(Outcome made, Strictness strictness,
                        const Cancellation& cancellation) const {
  if (!made.ended_well()) {
    Finding unmade;
    unmade.was_made = false;
    unmade.result.set_verdict(made.verdict);
    unmade.result.set_message(made.message);
    return unmade;
  }
  Test test{.input = std::move(made.output), .settings = groups_[0]};
  v1::TestResult result;
  result.set_verdict(v1::VERDICT_ACCEPTED);
  if (const auto& rules = rules_[static_cast<size_t>(strictness)])
    result = RunOne(*rules, test, cancellation);
  if (result.verdict() == v1::VERDICT_ACCEPTED && validators_ != nullptr) {
    // An input is valid if it could be a test of some group.
    for (const auto& settings : groups_) {
      test.settings = settings;
      v1::TestResult ruling = RunOne(*validators_, test, cancellation);
      const bool refused = ruling.verdict() == v1::VERDICT_INVALID_INPUT;
      if (!refused || settings == groups_[0]) result = std::move(ruling);
      if (!refused) break;
    }
  }
  return {.result = std::move(result), .input = std::move(test.input), .settings = test.settings};
}

Finding Examiner::AdmitAndAnswer(Outcome made, const Cancellation& cancellation) const {
  std::optional<Finding> finding;
  if (made.ended_well() && takes_batches()) {
    const Test test{.input = made.output};
    AdmitAndAnswerBatch({&test, 1}, cancellation,
                        [&](size_t, Finding& found) { finding = std::move(found); });
  }
  // Where one call fails, the two steps say whose fault it is.
  if (!finding) {
    finding = Admit(std::move(made), Strictness::kProduced, cancellation);
    Answer(*finding, cancellation);
  }
  return *std::move(finding);
}

void Examiner::AdmitAndAnswerBatch(absl::Span<const Test> tests, const Cancellation& cancellation,
                                   absl::FunctionRef<void(size_t, Finding&)> take) const {
  size_t next = 0;
  strict_reference_->Run(tests, cancellation, [&](v1::TestResult& result, Content& answer) {
    const size_t place = next++;
    if (result.verdict() == v1::VERDICT_UNCHECKED) {
      result.set_verdict(v1::VERDICT_ACCEPTED);
    } else if (result.verdict() != v1::VERDICT_INVALID_INPUT) {
      return;
    }
    Finding finding{.result = std::move(result),
                    .input = tests[place].input,
                    .answer = std::move(answer),
                    .settings = groups_[0]};
    take(place, finding);
  });
}

void Examiner::BlameReference(const v1::TestResult& failure, Finding& finding) const {
  finding.result = failure;
  finding.result.clear_solution_run();
  if (failure.verdict() == v1::VERDICT_JUDGE_ERROR) return;
  finding.result.set_verdict(v1::VERDICT_JUDGE_ERROR);
  finding.result.set_message(absl::StrCat("the reference, ", started_.reference(), ", failed: ",
                                          VerdictName(failure.verdict()), ": ", failure.message()));
}

void Examiner::Answer(Finding& finding, const Cancellation& cancellation) const {
  if (finding.verdict() != v1::VERDICT_ACCEPTED) return;
  Test test{.input = std::move(finding.input), .settings = finding.settings};
  const v1::TestResult result = RunOne(*reference_, test, cancellation, &finding.answer);
  finding.input = std::move(test.input);
  finding.result.set_cpu_seconds(result.cpu_seconds());
  if (IsFailure(result.verdict())) BlameReference(result, finding);
}

void Examiner::Judge(Finding& finding, v1::Verdict expected,
                     const Cancellation& cancellation) const {
  if (finding.verdict() != v1::VERDICT_ACCEPTED) return;
  constexpr v1::Verdict kTimeout = v1::VERDICT_TIME_LIMIT_EXCEEDED;
  const bool reference_was_slow = absl::Seconds(finding.result.cpu_seconds()) > reference_time_;
  Test test{.input = std::move(finding.input),
            .answer = std::move(finding.answer),
            .settings = finding.settings};
  if (expected != kTimeout) {
    finding.result = RunOne(*solution_, test, cancellation, &finding.output);
  }
  if (expected == kTimeout || (expected == v1::VERDICT_ACCEPTED && finding.verdict() == kTimeout)) {
    finding.result = RunOne(*solution_with_margin_, test, cancellation, &finding.output);
    const bool failed_otherwise =
        expected != kTimeout && finding.verdict() != kTimeout && IsFailure(finding.verdict());
    if (!failed_otherwise && (finding.verdict() != kTimeout || reference_was_slow)) {
      finding.result.set_verdict(v1::VERDICT_SKIPPED);
    }
  }
  // A checker's word against the solution is worth nothing if it also rejects the reference.
  if (finding.blames_solution() && answer_checker_ != nullptr) {
    const v1::TestResult own = RunOne(*answer_checker_, test, cancellation);
    if (IsFailure(own.verdict())) BlameReference(own, finding);
  }
  finding.input = std::move(test.input);
  finding.answer = *std::move(test.answer);
}

void Examiner::AskOtherReferences(Finding& finding, const Cancellation& cancellation) const {
  if (finding.verdict() != v1::VERDICT_WRONG_ANSWER || !loaded_.problem.has_plain_outputs()) return;
  const Code* source = std::get_if<Code>(&solution_spec_.subject);
  int asked = 0;
  for (const Code& code : other_references_) {
    // No solution may vouch for itself.
    if (source != nullptr && HaveSameMainFile(*source, code)) continue;
    const Limits limits =
        ForOwnCode(judge_.LimitsFor(loaded_.problem, code), solution_spec_.limits);
    std::unique_ptr<const Pipeline> other;
    if (!Build({code, limits}, other, cancellation).ok() || other == nullptr) continue;
    Test test{.input = finding.input, .answer = finding.answer, .settings = finding.settings};
    Content output;
    if (RunOne(*other, test, cancellation, &output).verdict() == v1::VERDICT_WRONG_ANSWER) {
      test.answer = std::move(output);
      if (RunOne(*solution_, test, cancellation).verdict() == v1::VERDICT_ACCEPTED) {
        finding.result.set_verdict(v1::VERDICT_JUDGE_ERROR);
        finding.result.set_message(absl::StrCat(
            "two accepted submissions disagree: the solution agrees with ", Printable(code.name),
            ", but not with the reference, ", started_.reference()));
        return;
      }
    }
    if (++asked == kOtherReferencesAsked) return;
  }
}

}  // namespace juiz
