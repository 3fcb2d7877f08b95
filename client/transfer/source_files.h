// The caller's files that travel whole, in one message.

#ifndef JUIZ_CLIENT_TRANSFER_SOURCE_FILES_H_
#define JUIZ_CLIENT_TRANSFER_SOURCE_FILES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

struct SourceFiles {
  // The main one first.
  std::vector<std::string> paths;
  // Empty leaves it to the main file's extension.
  std::string language;
};

absl::StatusOr<v1::Source> ReadSource(const SourceFiles& files);

// As InputFile reads it.
absl::StatusOr<std::string> ReadWhole(const std::string& path, int64_t limit);

// Whether it has the extension of a common language. Only the server knows them all, so this serves
// to explain a mistake, and for nothing else.
bool LooksLikeSource(const std::string& path);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_SOURCE_FILES_H_
