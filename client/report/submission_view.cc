#include "client/report/submission_view.h"

#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/report/json.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

void PrintStream(const char* title, absl::string_view text) {
  if (text.empty()) return;
  std::cout << '\n'
            << title << ":\n    " << Indent(PrintableLines(absl::StripSuffix(text, "\n"))) << '\n';
}

std::string DescribeDelivery(const v1::Delivery& delivery) {
  if (delivery.state() == v1::Delivery::STATE_DELIVERED) return "delivered";
  return absl::StrCat(delivery.state() == v1::Delivery::STATE_FAILED ? "given up" : "pending",
                      delivery.tries() == 0 ? ""
                                            : absl::StrCat(" after try ", delivery.tries(), ": ",
                                                           Printable(delivery.last_error())));
}

// The verdict of a final judgement, and its figures if they are rounded ones.
std::string DescribeBriefly(const v1::Judgement& judgement, v1::FeedbackLevel feedback) {
  const v1::Summary& summary = judgement.summary();
  std::string text = PaintedVerdict(summary.verdict());
  if (feedback != v1::FEEDBACK_LEVEL_ROUNDED) return text;
  absl::StrAppend(&text, ", score ", summary.score());
  if (summary.max_score() > 0) absl::StrAppend(&text, " of ", summary.max_score());
  if (judgement.has_cpu_seconds()) {
    absl::StrAppend(&text, ", within ", judgement.cpu_seconds(), " s and ",
                    FormatBytes(static_cast<int64_t>(judgement.memory_bytes())));
  }
  return text;
}

}  // namespace

std::string PaintedStatus(const v1::Submission& submission) {
  if (submission.state() == v1::SUBMISSION_STATE_DONE)
    return PaintedVerdict(submission.judgement().summary().verdict());
  return absl::AsciiStrToLower(
      absl::StripPrefix(SubmissionState_Name(submission.state()), "SUBMISSION_STATE_"));
}

std::string ShortProblemName(const v1::Submission& submission) {
  const std::string& name = submission.problem();
  return Printable(name.starts_with('@') ? name.substr(0, 13) : name);
}

std::string FormatMoment(const google::protobuf::Timestamp& moment) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(moment.seconds()),
                          absl::LocalTimeZone());
}

void WarnOfObstacle(const std::string& obstacle, bool server_is_private) {
  if (obstacle.empty()) return;
  Warn(absl::StrCat(
      "queued, but ", Printable(obstacle),
      server_is_private ? "; start juizd, or judge one here with `juiz status ID --wait`" : ""));
}

void SubmissionView::Show(v1::Submission submission) {
  if (!json_) ShowChange(submission);
  if (submission.has_judgement())
    ShowTests(*submission.mutable_judgement(), !submission.has_feedback_level());
  if (json_ && (submission.state() != last_.state() || submission.obstacle() != last_.obstacle() ||
                submission.judgement().attempt() != last_.judgement().attempt())) {
    // The last is printed by Conclude.
    if (submission.state() != v1::SUBMISSION_STATE_DONE) PrintJson(submission);
  }
  std::cout.flush();
  last_ = std::move(submission);
}

void SubmissionView::ShowChange(const v1::Submission& submission) {
  if (last_.id().empty()) {
    std::cout << "submission " << Printable(submission.id())
              << (submission.problem().empty() ? "" : ": ") << ShortProblemName(submission) << '\n';
  }
  if (!submission.obstacle().empty() && submission.obstacle() != last_.obstacle()) {
    std::cout << "waiting: " << Printable(submission.obstacle()) << '\n';
  }
  if (compile_shown_ && submission.has_judgement() &&
      submission.judgement().attempt() != attempt_) {
    report_.reset();
    std::cout << "\njudging starts over\n";
  }
}

void SubmissionView::ShowTests(v1::Judgement& judgement, bool shows_tests) {
  if (std::exchange(attempt_, judgement.attempt()) != judgement.attempt()) {
    tests_seen_ = 0;
    compile_shown_ = false;
  }
  if (!json_ && !report_ && shows_tests)
    report_.emplace(std::vector<TestFiles>(), /*every_test=*/true);
  v1::EvaluateResponse response;
  if (judgement.has_compile() && !std::exchange(compile_shown_, true)) {
    *response.mutable_compile() = judgement.compile();
    if (report_) report_->Expect(judgement.test_count(), judgement.compile().limits());
    if (json_) {
      PrintJson(response);
    } else if (report_) {
      report_->Show(response);
    } else {
      PrintCompile(judgement.compile(), judgement.compile().limits());
    }
  }
  if (!shows_tests) return;
  tests_seen_ += judgement.tests_size();
  for (v1::TestResult& result : *judgement.mutable_tests()) {
    if (json_) {
      PrintJson(result);
      continue;
    }
    if (result.name().empty()) result.set_name(absl::StrCat("test ", result.index() + 1));
    response.mutable_batch()->clear_results();
    *response.mutable_batch()->add_results() = result;
    report_->Show(response);
    if (!result.has_run()) continue;
    report_.reset();
    PrintStream("output", result.output());
    PrintStream("standard error", result.run().errors());
  }
  judgement.clear_tests();
}

void SubmissionView::ShowHistory() const {
  for (const v1::Judgement& earlier : last_.earlier()) {
    if (last_.has_feedback_level()) {
      std::cout << "earlier: " << DescribeBriefly(earlier, last_.feedback_level()) << '\n';
      continue;
    }
    std::cout << "earlier, at " << FormatMoment(earlier.end_time()) << ": "
              << PaintedVerdict(earlier.summary().verdict()) << ", score "
              << earlier.summary().score() << '\n';
  }
  if (!last_.deliveries().empty())
    std::cout << "webhook: " << DescribeDelivery(*last_.deliveries().rbegin()) << '\n';
}

Exit SubmissionView::Conclude() {
  const v1::Judgement& judgement = last_.judgement();
  const bool done = last_.state() == v1::SUBMISSION_STATE_DONE;
  if (json_) {
    if (done) PrintJson(last_);
    PrintJson(judgement.summary());
  } else {
    if (report_ && done && !last_.own_test() && judgement.error().empty()) {
      v1::EvaluateResponse response;
      *response.mutable_summary() = judgement.summary();
      report_->Show(response);
    } else {
      report_.reset();
      const std::string& why =
          judgement.error().empty() ? judgement.summary().message() : judgement.error();
      std::cout << '\n'
                << (done ? DescribeBriefly(judgement, last_.feedback_level())
                         : PaintedStatus(last_))
                << (why.empty() ? "" : ": ") << PrintableLines(why) << '\n';
    }
    ShowHistory();
  }
  return done ? ExitFor(judgement.summary().verdict(), /*unchecked_will_do=*/false) : Exit::kFailed;
}

v1::WatchSubmissionRequest SubmissionView::Resumption() const {
  v1::WatchSubmissionRequest request;
  request.set_attempt(attempt_);
  request.set_tests_seen(tests_seen_);
  return request;
}

}  // namespace juiz::client
