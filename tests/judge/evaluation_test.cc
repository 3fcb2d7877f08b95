#include "services/judge/evaluation.h"

#include <gmock/gmock.h>

#include <atomic>

#include "services/judge/checkers.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::ElementsAre;

// Echoes its input, except for the words that script it.
class EchoRunner final : public Runner {
 public:
  explicit EchoRunner(std::atomic<int>& runs) : runs_(runs) {}
  size_t batch_size() const override { return 3; }

  void Run(absl::Span<const Content* const> inputs, const Cancellation& cancellation,
           absl::FunctionRef<void(Outcome&)> report) const override {
    for (const Content* input : inputs.first(std::min<size_t>(inputs.size(), 2))) {
      const std::string& text = *input->in_memory();
      Outcome outcome{.output = Content(text == "large" ? std::string(kMiB, 'x') : text)};
      if (text == "slow") absl::SleepFor(absl::Milliseconds(30));
      if (text == "hang") Eventually([&] { return cancellation.cancelled(); });
      if (text == "broken") outcome.verdict = v1::VERDICT_JUDGE_ERROR;
      ++runs_;
      report(outcome);
    }
  }

 private:
  std::atomic<int>& runs_;
};

class OwnInputs final : public InputSource {
 public:
  bool IsReady(const Test&) const override { return true; }
  Prepared Prepare(const Test&, const Cancellation&) const override { return {}; }
};

class EvaluationTest : public testing::Test {
 protected:
  void Start(std::vector<juiz::Test> tests, Evaluation::Options options = {}) {
    options.on_progress = [] {};
    options.build = [this](const Cancellation&) {
      return BuiltPipeline{std::make_unique<Pipeline>(
          std::make_unique<OwnInputs>(), MakeBatchExecution(std::make_unique<EchoRunner>(runs_)),
          MakeProblemChecker(problem_, {}, {}))};
    };
    evaluation_ = Evaluation::Start(scheduler_, std::move(options));
    Must(evaluation_->Add(std::make_shared<std::vector<juiz::Test>>(std::move(tests))));
    evaluation_->Close();
  }

  v1::Summary Finish() {
    while (true) {
      const std::optional<EvaluationEvent> next = Must(evaluation_->Next());
      if (!next) {
        absl::SleepFor(absl::Microseconds(100));
        continue;
      }
      if (const auto* summary = std::get_if<v1::Summary>(&*next)) return *summary;
      const auto* results = std::get_if<TestResults>(&*next);
      if (results == nullptr) continue;
      for (const v1::TestResult& result : results->batch.results()) {
        EXPECT_EQ(result.index(), verdicts_.size());
        verdicts_.push_back(result.verdict());
      }
      for (const Content& output : results->outputs) output_sizes_.push_back(output.size());
    }
  }

  static juiz::Test Case(const char* input, const char* answer, const char* group = "") {
    return {.group = group,
            .input = Content(input),
            .answer = answer == nullptr ? std::nullopt : std::optional(Content(answer))};
  }

  std::atomic<int> runs_ = 0;
  std::atomic<int> free_slots_ = 0;
  const Problem problem_;
  Scheduler scheduler_{3};
  std::shared_ptr<Evaluation> evaluation_;
  std::vector<v1::Verdict> verdicts_;
  std::vector<size_t> output_sizes_;
};

TEST_F(EvaluationTest, ReportsInOrderAndSharesPointsAmongGroups) {
  Start({Case("slow", "slow", "a"), Case("1", "2", "b"), Case("1", "1", "b"),
         Case("1", nullptr, "c"), Case("1", "1", "d")});
  const v1::Summary summary = Finish();
  EXPECT_THAT(verdicts_,
              ElementsAre(v1::VERDICT_ACCEPTED, v1::VERDICT_WRONG_ANSWER, v1::VERDICT_ACCEPTED,
                          v1::VERDICT_UNCHECKED, v1::VERDICT_ACCEPTED));
  EXPECT_EQ(summary.verdict(), v1::VERDICT_WRONG_ANSWER);
  EXPECT_EQ(summary.passed(), 3);
  EXPECT_EQ(summary.score(), 50);
}

TEST_F(EvaluationTest, AJudgeErrorIsNotHiddenByAnEarlierFailure) {
  Start({Case("1", "2"), Case("broken", "")});
  EXPECT_EQ(Finish().verdict(), v1::VERDICT_JUDGE_ERROR);
}

TEST_F(EvaluationTest, StoppingSkipsAllAfterTheFirstFailureWhateverRanMeanwhile) {
  Start({Case("slow", "x"), Case("1", "2"), Case("hang", ""), Case("1", "1")},
        {.scorer = std::make_unique<EvenScorer>(/*stop_on_failure=*/true)});
  EXPECT_EQ(Finish().verdict(), v1::VERDICT_WRONG_ANSWER);
  EXPECT_THAT(verdicts_, ElementsAre(v1::VERDICT_WRONG_ANSWER, v1::VERDICT_SKIPPED,
                                     v1::VERDICT_SKIPPED, v1::VERDICT_SKIPPED));
}

TEST_F(EvaluationTest, OutputsThatNobodyTakesHoldBackTheRunsButNoSlot) {
  std::vector<juiz::Test> tests;
  std::vector<size_t> sizes;
  for (int i = 0; i < 200; ++i) {
    tests.push_back(Case(i % 3 == 0 ? "ab" : "large", nullptr));
    sizes.push_back(i % 3 == 0 ? 2 : kMiB);
  }
  Start(tests, {.return_outputs = true});
  ASSERT_TRUE(Eventually([&] { return runs_ >= 24; }));
  const auto all_free = [this] { return free_slots_ == scheduler_.slots(); };
  for (int i = 0; i < scheduler_.slots(); ++i) {
    scheduler_.Post([this, all_free] {
      ++free_slots_;
      Eventually(all_free);
    });
  }
  EXPECT_TRUE(Eventually(all_free));
  EXPECT_LT(runs_, 50);
  EXPECT_EQ(Finish().unchecked(), 200);
  EXPECT_EQ(output_sizes_, sizes);
}

}  // namespace
}  // namespace juiz
