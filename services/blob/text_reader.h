#ifndef JUIZ_SERVICES_BLOB_TEXT_READER_H_
#define JUIZ_SERVICES_BLOB_TEXT_READER_H_

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "services/base/stream.h"
#include "services/blob/content.h"

namespace juiz {

// Reads a file that a person saved, as if an editor had added nothing: with no byte-order mark,
// and with LF for CRLF. The content must outlive it.
class TextReader final : public ByteSource {
 public:
  explicit TextReader(const Content& content) : reader_(content) {}

  absl::string_view Next() override;
  absl::Status status() const override { return reader_.status(); }

 private:
  ContentReader reader_;
  std::string converted_;
  bool started_ = false;
  bool held_return_ = false;
};

// A copy of the file in which every line, the last one too, ends in LF. Gives nothing if the file
// is like that already, or is empty.
absl::StatusOr<std::optional<Content>> WithWholeLines(const Content& content,
                                                      const std::filesystem::path& spool_folder);

// INVALID_ARGUMENT, with a reason that reads on from the file's name, for a file that is marked as
// UTF-16, as PowerShell's ">" writes them, or whose lines end in CR alone. No solution could read
// or match it.
absl::Status CheckIsText(const Content& content);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BLOB_TEXT_READER_H_
