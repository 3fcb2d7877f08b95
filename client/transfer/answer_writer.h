#ifndef JUIZ_CLIENT_TRANSFER_ANSWER_WRITER_H_
#define JUIZ_CLIENT_TRANSFER_ANSWER_WRITER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "juiz/v1/judge.pb.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/testset/testset.h"

namespace juiz::client {

// Saves an evaluation's outputs under a folder, each by the name that its test's layout gives an
// answer. A file appears whole or not at all, and an answer that lies among the tests
// themselves is never replaced.
class AnswerWriter {
 public:
  AnswerWriter(std::filesystem::path folder, const std::vector<TestFiles>& tests)
      : folder_(std::move(folder)), tests_(tests) {}

  absl::Status Take(const v1::EvaluateResponse& response);

  uint64_t written() const { return written_; }

 private:
  absl::Status Append(absl::string_view bytes);
  absl::Status Finish(const v1::TestResult& result);

  const std::filesystem::path folder_;
  const std::vector<TestFiles>& tests_;
  std::optional<TempDir> scratch_;
  Fd partial_;
  uint64_t written_ = 0;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_ANSWER_WRITER_H_
