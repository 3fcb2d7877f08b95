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

class ComparingChecker final : public Checker {
 public:
  void Check(const ReadyTest& test, const Content& output, v1::TestResult& result) const override {
    CompareWithAnswer(test.settings.comparison, *test.answer, output, result);
  }
};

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

class ProgramChecker final : public Checker {
 public:
  ProgramChecker(const Problem& problem, LimitedProgram checker)
      : problem_(problem), checker_(std::move(checker)) {}

  void Check(const ReadyTest& test, const Content& output, v1::TestResult& result) const override {
    const Convention convention = problem_.checker->convention;
    Invocation call = CallChecker(convention, test, output);
    call.limits = checker_.limits;
    v1::TestResult ruling = ReadRuling(problem_, convention, "the checker", test.test,
                                       Invoke(*checker_.program, call, test.cancellation));
    // What an interactor told the jury comes first.
    if (!result.jury_message().empty() && !ruling.jury_message().empty()) {
      ruling.set_jury_message(absl::StrCat(result.jury_message(), "\n", ruling.jury_message()));
    }
    if (ruling.verdict() != v1::VERDICT_ACCEPTED) result.clear_score();
    result.MergeFrom(ruling);
  }

 private:
  const Problem& problem_;
  const LimitedProgram checker_;
};

}  // namespace

std::shared_ptr<const Checker> MakeComparingChecker() {
  return std::make_shared<ComparingChecker>();
}

std::shared_ptr<const Checker> MakeValueChecker() { return std::make_shared<ValueChecker>(); }

std::shared_ptr<const Checker> MakeProgramChecker(const Problem& problem, LimitedProgram checker) {
  return std::make_shared<ProgramChecker>(problem, std::move(checker));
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
