#include "services/judge/checkers.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/judge/compare.h"
#include "services/judge/conventions.h"
#include "services/judge/json_value.h"

namespace juiz {
namespace {

class ValueChecker final : public Checker {
 public:
  void Check(const ReadyTest& test, const Content& output, v1::TestResult& result) const override {
    const absl::StatusOr<std::string> answer = test.answer->ReadAll();
    if (!answer.ok()) return result.MergeFrom(ResultOf(JudgeError(answer.status())));
    const absl::string_view expected = absl::StripPrefix(*answer, kByteOrderMark);
    const std::string& actual = *output.in_memory();
    if (!IsJson(expected))
      return result.MergeFrom(ResultOf({v1::VERDICT_INVALID_INPUT, "the answer is not JSON"}));
    if (IsJson(actual) && IsSameJson(test.settings.comparison, expected, actual))
      return result.set_verdict(v1::VERDICT_ACCEPTED);
    const auto shown = [](absl::string_view text) {
      text = absl::StripAsciiWhitespace(text);
      return absl::StrCat(text.substr(0, 120), text.size() > 120 ? "..." : "");
    };
    result.set_verdict(v1::VERDICT_WRONG_ANSWER);
    result.set_message("the returned value differs from the answer");
    result.mutable_difference()->set_line(1);
    result.mutable_difference()->set_expected(shown(expected));
    result.mutable_difference()->set_actual(shown(actual));
  }
};

class ProblemChecker final : public Checker {
 public:
  ProblemChecker(const Problem& problem, std::vector<LimitedProgram> programs, CheckedSource source)
      : problem_(problem), programs_(std::move(programs)), source_(std::move(source)) {
    for (size_t i = 0; i < programs_.size(); ++i) all_.push_back(i);
  }

  void Check(const ReadyTest& test, const Content& output, v1::TestResult& result) const override {
    const std::vector<size_t>& chosen = test.settings.checkers ? *test.settings.checkers : all_;
    if (chosen.empty()) CompareWithAnswer(test.settings.comparison, *test.answer, output, result);
    for (const size_t index : chosen) {
      const JuryProgram& checker = problem_.checkers[index];
      Invocation call = CallChecker(checker, test, {problem_, output, result, source_});
      call.limits = programs_[index].limits;
      const std::string role =
          chosen.size() == 1 ? "the checker" : "the checker " + Printable(checker.code.name);
      v1::TestResult ruling =
          ReadRuling(problem_, checker, role, test,
                     Invoke(*programs_[index].program, call, test.cancellation));
      // What an interactor or another checker told the jury comes first.
      PrependJuryMessage(result.jury_message(), ruling);
      if (ruling.verdict() != v1::VERDICT_ACCEPTED) result.clear_score();
      result.MergeFrom(ruling);
      if (ruling.verdict() != v1::VERDICT_ACCEPTED) return;
    }
  }

 private:
  const Problem& problem_;
  const std::vector<LimitedProgram> programs_;
  const CheckedSource source_;
  std::vector<size_t> all_;
};

}  // namespace

std::shared_ptr<const Checker> MakeValueChecker() { return std::make_shared<ValueChecker>(); }

std::shared_ptr<const Checker> MakeProblemChecker(const Problem& problem,
                                                  std::vector<LimitedProgram> programs,
                                                  CheckedSource source) {
  return std::make_shared<ProblemChecker>(problem, std::move(programs), std::move(source));
}

void CompareWithAnswer(const Comparison& comparison, const Content& answer, const Content& output,
                       v1::TestResult& result) {
  absl::StatusOr<std::optional<Mismatch>> compared = Compare(comparison, answer, output);
  if (!compared.ok()) {
    result.set_verdict(v1::VERDICT_JUDGE_ERROR);
    result.set_message(JudgeError(compared.status()).message);
  } else if (!compared->has_value()) {
    result.set_verdict(v1::VERDICT_ACCEPTED);
  } else {
    Mismatch& mismatch = **compared;
    result.set_verdict(mismatch.verdict);
    result.set_message(absl::StrCat(
        "line ", mismatch.difference.line(), " differs from the answer",
        mismatch.verdict == v1::VERDICT_PRESENTATION_ERROR ? " in spacing or case" : ""));
    *result.mutable_difference() = std::move(mismatch.difference);
  }
}

}  // namespace juiz
