#ifndef JUIZ_SERVICES_JUDGE_OUTPUT_FILES_H_
#define JUIZ_SERVICES_JUDGE_OUTPUT_FILES_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/problem/code.h"

namespace juiz {

// The files that a contestant hands in as outputs, some of which may be archives.
class OutputFiles {
 public:
  OutputFiles() = default;
  explicit OutputFiles(std::vector<CodeFile> files) : files_(std::move(files)) {}

  // Adds to the last file if it has this name, and otherwise begins another. The bytes go to a
  // temporary folder. RESOURCE_EXHAUSTED past one of the API's limits.
  absl::Status Append(const std::string& name, absl::string_view bytes);

  // They can be read for as long as this lives.
  const std::vector<CodeFile>& files() const { return files_; }
  // Of those that were appended, with their names.
  int64_t bytes() const { return bytes_; }

  // It is equal for equal names and bytes, in the same order.
  absl::StatusOr<std::string> Digest() const;

 private:
  std::vector<CodeFile> files_;
  int64_t bytes_ = 0;
  int64_t content_bytes_ = 0;
  std::optional<TempDir> folder_;
  Fd last_file_;
};

// Gives the outputs when they are needed, and may wait for a store to do so.
using OutputSource = std::function<absl::StatusOr<std::shared_ptr<const OutputFiles>>()>;

inline OutputSource SourceOf(std::shared_ptr<const OutputFiles> files) {
  return [files = std::move(files)] { return files; };
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_OUTPUT_FILES_H_
