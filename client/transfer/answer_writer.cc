#include "client/transfer/answer_writer.h"

#include <fcntl.h>

#include <cstdio>

#include "services/base/status.h"

namespace juiz::client {

absl::Status AnswerWriter::Take(const v1::EvaluateResponse& response) {
  if (response.has_output()) return Append(response.output());
  for (const v1::TestResult& result : response.batch().results()) {
    JUIZ_RETURN_IF_ERROR(Finish(result));
  }
  return absl::OkStatus();
}

absl::Status AnswerWriter::Append(absl::string_view bytes) {
  if (!scratch_) {
    JUIZ_RETURN_IF_ERROR(MakeFolders(folder_));
    JUIZ_ASSIGN_OR_RETURN(scratch_, TempDir::Create(folder_));
  }
  if (!partial_.valid()) {
    JUIZ_ASSIGN_OR_RETURN(partial_,
                          Open(scratch_->path() / "partial", O_WRONLY | O_CREAT | O_TRUNC));
  }
  return WithContext(folder_.native(), WriteAll(partial_.get(), bytes));
}

absl::Status AnswerWriter::Finish(const v1::TestResult& result) {
  const v1::Verdict verdict = result.verdict();
  const bool has_output = verdict == v1::VERDICT_UNCHECKED || verdict == v1::VERDICT_ACCEPTED ||
                          verdict == v1::VERDICT_WRONG_ANSWER;
  if (!has_output || result.index() >= tests_.size()) return absl::OkStatus();
  JUIZ_RETURN_IF_ERROR(Append(result.output()));
  partial_.Close();

  const TestFiles& test = tests_[result.index()];
  const std::filesystem::path path = folder_ / test.answer_name;
  std::error_code error;
  const bool among_tests = std::filesystem::equivalent(folder_ / test.name, test.input, error) ||
                           std::filesystem::equivalent(path, test.answer.value_or(""), error);
  if (among_tests && std::filesystem::exists(path, error)) return absl::OkStatus();
  JUIZ_RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  if (std::rename((scratch_->path() / "partial").c_str(), path.c_str()) != 0) {
    return ErrnoError(path.native());
  }
  ++written_;
  return absl::OkStatus();
}

}  // namespace juiz::client
