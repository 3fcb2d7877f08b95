#ifndef JUIZ_CLIENT_REPORT_STRESS_REPORT_H_
#define JUIZ_CLIENT_REPORT_STRESS_REPORT_H_

#include <string>

#include "client/report/terminal.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

// Says on standard error how many inputs were passed over, if any were, and why.
void NotePassedOver(const v1::PassedOver& passed_over);
void NoteCapped();

// Whether every run of a search timed out, and none clearly.
bool IsUndecided(const v1::StressSummary& summary);

// Shows a stress test, or the shrinking of one input, to a person as it goes.
class StressReport {
 public:
  enum class Kind { kSearch, kGivenInput, kAfterTest };

  explicit StressReport(Kind kind);

  // The summary must hold the whole of its texts.
  void Show(const v1::StressEvent& event);

 private:
  void Show(const v1::StressSummary& summary) const;
  std::string Headline(const v1::StressSummary& summary) const;

  const Kind kind_;
  ProgressLine progress_;
  v1::Limits limits_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_STRESS_REPORT_H_
