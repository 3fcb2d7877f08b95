#include "services/authoring/stress.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "services/authoring/generate.h"
#include "services/authoring/search_inputs.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/runner/plugin/plugin_runner.h"
#include "services/schema/shrink/shrinker.h"

namespace juiz {
namespace {

using schema::Strictness;

constexpr Priority kPriority = Priority::kBackground;
constexpr absl::Duration kSearchTime = absl::Seconds(10);
constexpr absl::Duration kShrinkTime = absl::Seconds(30);
// This is shorter, since each step of shrinking a timeout costs a whole time limit.
constexpr absl::Duration kShrinkTimeOfTimeouts = absl::Seconds(10);
constexpr absl::Duration kReportEvery = absl::Milliseconds(100);

// How far the other slots may run ahead of a slow test.
constexpr int64_t kWindow = 4096;
// After this many invalid inputs with no valid one between them, the search gives up.
constexpr int64_t kMaxInvalidInARow = 1000;
constexpr int64_t kMaxUnmadeInARow = 40;
// What shrinking finds depends on its batches, so these must not depend on the slots.
constexpr int64_t kBatch = 16;
constexpr int64_t kBatchBytes = 32 * kMiB;

// One test of the search. Only a failure keeps its texts.
struct SearchStep {
  // False if the search's time was over before the test started.
  bool in_time = false;
  // The size of its input and answer.
  int64_t bytes = 0;
  Finding finding;
};

// One call of Stress or Shrink, from compiling to the summary.
class StressTest {
 public:
  StressTest(JuryRuns& runs, const LoadedProblem& loaded, const v1::Matchup& matchup,
             SendEvent send)
      : runs_(runs), loaded_(loaded), matchup_(matchup), send_(send) {}

  // Compiles, has `find` look for a failure, shrinks that, and sends the summary.
  absl::Status Run(absl::FunctionRef<absl::Status()> find) {
    if (!(matchup_.shrink_seconds() >= 0 && matchup_.shrink_seconds() <= 3600)) {
      return absl::InvalidArgumentError("the time for shrinking must be from 0 to 3600 seconds");
    }
    JUIZ_ASSIGN_OR_RETURN(
        examiner_, Examiner::Open(loaded_, matchup_, Examiner::Steps::kJudge, runs_, kPriority));
    v1::StressEvent event;
    *event.mutable_started() = examiner_->started();
    JUIZ_RETURN_IF_ERROR(send_(event));
    summary_.set_verdict(v1::VERDICT_ACCEPTED);
    summary_.mutable_passed_over()->set_count(0);
    if (examiner_->compile()) {
      *event.mutable_compile() = *examiner_->compile();
      summary_.set_verdict(event.compile().verdict());
      JUIZ_RETURN_IF_ERROR(send_(event));
    }
    if (summary_.verdict() == v1::VERDICT_ACCEPTED) {
      const absl::Time began = runs_.Now();
      JUIZ_RETURN_IF_ERROR(find());
      summary_.set_seconds(absl::ToDoubleSeconds(runs_.Now() - began));
    }
    if (failure_) JUIZ_RETURN_IF_ERROR(Conclude());
    *event.mutable_summary() = std::move(summary_);
    return send_(event);
  }

  absl::Status Search(const v1::StressRequest& request,
                      const std::optional<GeneratorProgram>& program) {
    JUIZ_ASSIGN_OR_RETURN(
        const auto maker,
        InputMaker::Open(loaded_, request.inputs(), runs_.judge().spool_folder(), program));
    max_bytes_ = std::max<int64_t>(max_bytes_, request.inputs().max_bytes());
    const int64_t wanted = request.tests() > 0 ? request.tests() : kMaxTests;
    const absl::Time deadline =
        runs_.Now() + (request.seconds() > 0 ? absl::Seconds(request.seconds())
                       : request.tests() > 0 ? absl::InfiniteDuration()
                                             : kSearchTime);
    SearchInputs inputs(request.inputs(), *maker, *examiner_, runs_.judge().slots());

    int64_t last_valid = -1;
    int64_t unmade = 0;

    const auto allowed = [&](int64_t taken) {
      return std::min({taken < SizeMix::kPilot ? SizeMix::kPilot : taken + kWindow,
                       wanted + summary_.passed_over().count(), kMaxTests});
    };
    const auto run = [&](int64_t job, const Cancellation& cancellation) {
      // A test that has started runs to its end, since it may be the one that times out.
      if (job > 0 && runs_.Now() >= deadline) return SearchStep();
      Finding finding = inputs.Get(job, cancellation);
      examiner_->Judge(finding, v1::VERDICT_ACCEPTED, cancellation);
      const int64_t bytes = finding.input.size() + finding.answer.size();
      if (!EndsSearch(finding))
        finding = {.result = std::move(finding.result), .was_made = finding.was_made};
      return SearchStep{/*in_time=*/true, bytes, std::move(finding)};
    };
    const auto is_last = [](const SearchStep& step) {
      return !step.in_time || EndsSearch(step.finding);
    };
    const auto take = [&](int64_t job, SearchStep& step) {
      if (!step.in_time) return absl::OkStatus();
      inputs.Pass(job, step.bytes);
      if (step.finding.verdict() == v1::VERDICT_INVALID_INPUT) {
        PassOver(step.finding, *summary_.mutable_passed_over());
        unmade += !step.finding.was_made;
        if (job - last_valid >= kMaxInvalidInARow || unmade >= kMaxUnmadeInARow) {
          return NothingIsValid(summary_.passed_over());
        }
        return Report();
      }
      last_valid = job;
      unmade = 0;
      if (EndsSearch(step.finding)) *summary_.mutable_origin() = inputs.OriginOf(job);
      Count(std::move(step.finding));
      return Report();
    };
    JUIZ_RETURN_IF_ERROR(runs_.InSlots<SearchStep>({allowed, run, is_last, take, kPriority}));
    summary_.set_capped(maker->was_capped());
    return last_valid < 0 ? NothingIsValid(summary_.passed_over()) : absl::OkStatus();
  }

  // `make` runs in a slot.
  absl::Status Try(absl::FunctionRef<Outcome(const Cancellation&)> make) {
    Finding finding;
    JUIZ_RETURN_IF_ERROR(
        runs_.EachInSlot(1, kPriority, [&](int64_t, const Cancellation& cancellation) {
          finding = examiner_->Admit(make(cancellation), Strictness::kAccepted, cancellation);
          examiner_->Answer(finding, cancellation);
          examiner_->Judge(finding, v1::VERDICT_ACCEPTED, cancellation);
          return absl::OkStatus();
        }));
    if (finding.verdict() == v1::VERDICT_INVALID_INPUT) {
      failure_ = std::move(finding);
    } else {
      Count(std::move(finding));
    }
    return absl::OkStatus();
  }

 private:
  static bool EndsSearch(const Finding& finding) {
    return finding.blames_solution() || finding.verdict() == v1::VERDICT_JUDGE_ERROR;
  }

  void Count(Finding finding) {
    summary_.set_tests(summary_.tests() + 1);
    if (finding.verdict() == v1::VERDICT_SKIPPED) {
      summary_.set_doubtful_timeouts(summary_.doubtful_timeouts() + 1);
    }
    if (EndsSearch(finding)) failure_ = std::move(finding);
  }

  absl::Status Report() {
    if (runs_.Now() < next_report_) return absl::OkStatus();
    next_report_ = runs_.Now() + kReportEvery;
    v1::StressEvent event;
    v1::StressProgress& progress = *event.mutable_progress();
    progress.set_tests(summary_.tests());
    if (failure_) {
      progress.set_verdict(failure_->verdict());
      progress.set_input_bytes(failure_->input.size());
    }
    return send_(event);
  }

  absl::Status Conclude() {
    summary_.set_verdict(failure_->verdict());
    summary_.set_original_bytes(failure_->input.size());
    if (failure_->blames_solution()) {
      const absl::Time began = runs_.Now();
      next_report_ = began;
      JUIZ_RETURN_IF_ERROR(Shrink(began + TimeToShrink()));
      summary_.set_shrink_seconds(absl::ToDoubleSeconds(runs_.Now() - began));
      JUIZ_RETURN_IF_ERROR(runs_.EachInSlot(1, kPriority, [&](int64_t, const Cancellation& stop) {
        examiner_->AskOtherReferences(*failure_, stop);
        return absl::OkStatus();
      }));
      summary_.set_verdict(failure_->verdict());
    }
    *summary_.mutable_result() = failure_->result;
    return SendTexts(*failure_, *summary_.mutable_text(), [&](v1::TestText& piece) {
      v1::StressEvent event;
      event.mutable_text()->Swap(&piece);
      return send_(event);
    });
  }

  absl::Duration TimeToShrink() const {
    if (matchup_.has_shrink_seconds()) return absl::Seconds(matchup_.shrink_seconds());
    const bool timeout = summary_.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED;
    return timeout ? kShrinkTimeOfTimeouts : kShrinkTime;
  }

  absl::Status Shrink(absl::Time deadline) {
    if (loaded_.schema == nullptr) {
      summary_.set_unfinished("the problem has no schema");
      return absl::OkStatus();
    }
    if (failure_->input.size() > max_bytes_) {
      summary_.set_unfinished("the input is over " + FormatBytes(max_bytes_));
      return absl::OkStatus();
    }
    TextReader reader(failure_->input);
    StringSink text;
    JUIZ_RETURN_IF_ERROR(Copy(reader, text));
    JUIZ_ASSIGN_OR_RETURN(
        const auto shrinker,
        schema::Shrinker::Create(loaded_.schema->input(), std::move(text.bytes), max_bytes_));
    absl::Status status;
    while (status.ok() && !shrinker->done()) {
      JUIZ_RETURN_IF_ERROR(Report());
      status = TryBatch(*shrinker, deadline);
    }
    if (!absl::IsDeadlineExceeded(status)) return status;
    summary_.set_unfinished("its time ran out");
    return absl::OkStatus();
  }

  // Accepts the first candidate that keeps the verdict, which is the smallest.
  absl::Status TryBatch(schema::Shrinker& shrinker, absl::Time deadline) {
    std::vector<std::string> batch = shrinker.Next(
        std::clamp<int64_t>(kBatchBytes / (std::ssize(shrinker.best()) + 1), 2, kBatch));

    const v1::Verdict verdict = summary_.verdict();

    const auto allowed = [&](int64_t) { return std::ssize(batch); };
    const auto run = [&](int64_t job, const Cancellation& cancellation) {
      Finding finding = examiner_->Admit({.output = Content(std::move(batch[job]))},
                                         Strictness::kProduced, cancellation);
      examiner_->Answer(finding, cancellation);
      examiner_->Judge(finding, verdict, cancellation);
      return finding.verdict() == verdict ? std::move(finding) : Finding();
    };
    const auto keeps_verdict = [&](const Finding& finding) { return finding.verdict() == verdict; };
    const auto take = [&](int64_t job, Finding& finding) {
      summary_.set_candidates(summary_.candidates() + 1);
      if (keeps_verdict(finding)) {
        shrinker.Accept(job);
        failure_ = std::move(finding);
      }
      return absl::OkStatus();
    };
    return runs_.InSlots<Finding>({allowed, run, keeps_verdict, take, kPriority}, deadline);
  }

  JuryRuns& runs_;
  const LoadedProblem& loaded_;
  const v1::Matchup& matchup_;
  const SendEvent send_;

  std::unique_ptr<Examiner> examiner_;
  // The largest input that is shrunk.
  int64_t max_bytes_ = schema::Shrinker::kMaxBytes;
  v1::StressSummary summary_;
  std::optional<Finding> failure_;
  absl::Time next_report_ = absl::InfinitePast();
};

}  // namespace

absl::Status Stress(JuryRuns& runs, const LoadedProblem& loaded, const v1::StressRequest& request,
                    SendEvent send) {
  if (!(request.seconds() >= 0)) return absl::InvalidArgumentError("the time must not be negative");
  std::optional<GeneratorProgram> program;
  if (request.has_generator()) {
    JUIZ_ASSIGN_OR_RETURN(program, GeneratorProgram::Open(request.generator(), runs, kPriority));
  } else {
    JUIZ_RETURN_IF_ERROR(CheckHasSchema(loaded));
  }
  StressTest test(runs, loaded, request.matchup(), send);
  return test.Run([&] { return test.Search(request, program); });
}

absl::Status Shrink(JuryRuns& runs, const LoadedProblem& loaded, const v1::ShrinkRequest& first,
                    Content input, SendEvent send) {
  JUIZ_RETURN_IF_ERROR(CheckHasSchema(loaded));
  std::optional<Recipe> recipe;
  if (first.has_problem_test()) {
    const std::vector<Test>& tests = loaded.problem.tests;
    if (first.problem_test() >= tests.size() || input.size() > 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("problem_test must be below ", tests.size(), ", and come with no input"));
    }
    input = tests[first.problem_test()].input;
    recipe = tests[first.problem_test()].recipe;
  }
  const auto make = [&](const Cancellation& stop) {
    if (!recipe) return Outcome{.output = std::move(input)};
    return GenerateInput(*loaded.plugin, *loaded.plugin->FindGenerator(recipe->generator),
                         recipe->seed, schema::kMaxSize, runs.judge().spool_folder(), stop);
  };
  StressTest test(runs, loaded, first.matchup(), send);
  return test.Run([&] { return test.Try(make); });
}

}  // namespace juiz
