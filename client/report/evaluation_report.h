#ifndef JUIZ_CLIENT_REPORT_EVALUATION_REPORT_H_
#define JUIZ_CLIENT_REPORT_EVALUATION_REPORT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "client/report/terminal.h"
#include "juiz/v1/judge.pb.h"
#include "services/testset/testset.h"

namespace juiz::client {

// Why a test failed, in printable lines. It may be empty.
std::string Explain(const v1::TestResult& result);

// `limits` are those in force before the language's allowances.
void PrintCompile(const v1::CompileResult& compile, const v1::Limits& limits);

// Shows an evaluation to a person as it goes: failures at once, then a table by group.
class EvaluationReport {
 public:
  // `tests` is empty for the problem's own. With `every_test`, accepted ones get a line too.
  EvaluationReport(const std::vector<TestFiles>& tests, bool every_test);

  void Show(const v1::EvaluateResponse& response);

  // From now on, a failure also shows its input if that is short, its transcript and its standard
  // error. `tests` are those of the constructor, and must outlive the report.
  void ShowEvidence(const std::vector<TestFiles>& tests) { tests_ = &tests; }

  // For an evaluation that has no `started`.
  void Expect(uint64_t tests, const v1::Limits& limits);

 private:
  void Show(const v1::EvaluateStarted& started);
  void Show(const v1::TestResult& result);
  void Show(const v1::Summary& summary);

  const bool every_test_;
  // It is null unless evidence is shown.
  const std::vector<TestFiles>* tests_ = nullptr;
  ProgressLine progress_;
  v1::Limits limits_;
  size_t name_width_ = 0;
  uint64_t total_;
  uint64_t done_ = 0;
  uint64_t failed_ = 0;
  uint64_t skipped_ = 0;
  bool listed_any_ = false;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_EVALUATION_REPORT_H_
