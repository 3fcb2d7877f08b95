// The caller's files that travel whole, in one message.

#ifndef JUIZ_CLIENT_SOURCE_FILES_H_
#define JUIZ_CLIENT_SOURCE_FILES_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/commands.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

// As InputFile reads it.
absl::StatusOr<std::string> ReadWhole(const std::string& path, int64_t limit);

// The program that `arguments.sources` and `arguments.language` name.
absl::Status ReadSource(const Arguments& arguments, v1::Source& source);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_SOURCE_FILES_H_
