#ifndef JUIZ_CLIENT_REPORT_SUBMISSION_VIEW_H_
#define JUIZ_CLIENT_REPORT_SUBMISSION_VIEW_H_

#include <optional>
#include <string>

#include "client/exit.h"
#include "client/report/evaluation_report.h"
#include "juiz/v1/submission.pb.h"

namespace juiz::client {

// "queued", "wrong answer": the verdict once there is one, else the state.
std::string PaintedStatus(const v1::Submission& submission);

// The problem's id, or the start of its version, as printable text.
std::string ShortProblemName(const v1::Submission& submission);

// "2026-03-01 14:05:09", by the local clock.
std::string FormatMoment(const google::protobuf::Timestamp& moment);

// For a command that queues work and does not wait for it. It says nothing if there is no obstacle.
void WarnOfObstacle(const std::string& obstacle, bool server_is_private);

// Shows a submission as it goes, to a person or as JSON Lines.
class SubmissionView {
 public:
  explicit SubmissionView(bool json) : json_(json) {}

  // Takes each message of a watch.
  void Show(v1::Submission submission);
  // Prints the outcome, after the last message.
  Exit Conclude();

  // The request for a new watch that continues after what has been shown.
  v1::WatchSubmissionRequest Resumption() const;

 private:
  void ShowChange(const v1::Submission& submission);
  void ShowTests(v1::Judgement& judgement, bool shows_tests);
  void ShowHistory() const;

  const bool json_;
  // The last message, without its tests.
  v1::Submission last_;
  uint32_t attempt_ = 0;
  uint32_t tests_seen_ = 0;
  bool compile_shown_ = false;
  std::optional<EvaluationReport> report_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_SUBMISSION_VIEW_H_
