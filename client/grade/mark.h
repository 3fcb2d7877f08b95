#ifndef JUIZ_CLIENT_GRADE_MARK_H_
#define JUIZ_CLIENT_GRADE_MARK_H_

#include <optional>
#include <string>

#include "client/exit.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

// A StudentMark is one student's row. Its texts are printable, and each is one line.
struct StudentMark {
  // Adds a response about the student's program.
  void Take(const v1::EvaluateResponse& response);

  // Leaves the student with no score. `blame` says whose fault that is: kFailed for the student's
  // files, kWrongCall for the problem's tests, and kJudgeFailed for the judge.
  void Withhold(Exit blame, absl::string_view why);

  bool is_settled() const { return summary.has_value() || exit != Exit::kDone; }

  // "3 of 4", or "3" if the problem states no maximum. There must be a summary.
  std::string ScoreText() const;

  // The note, and then the doubt.
  std::string WholeNote() const;

  std::string name;
  std::string id;
  // The path in the class of the main file, if one was found.
  std::string file;

  // It is unspecified if the student's files could not be judged.
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  // It is set only if the student has a score.
  std::optional<v1::Summary> summary;
  // Why there is no score, or else what failed first.
  std::string note;
  // Asks the teacher to check which files were chosen. Full marks clear it, and so does Withhold.
  std::string doubt;
  Exit exit = Exit::kDone;

  v1::CompileResult compile;
  std::optional<v1::TestResult> first_failure;
};

// With up to six decimal places, and no exponent.
std::string FormatScore(double score);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_MARK_H_
