// Handing in the outputs of an output-only problem.

#ifndef JUIZ_CLIENT_TRANSFER_OUTPUT_SENDER_H_
#define JUIZ_CLIENT_TRANSFER_OUTPUT_SENDER_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/base/cancellation.h"

namespace juiz::client {

struct OutputFile {
  std::string name;
  std::string path;
};

// Lists the files, and those in the folders. An archive is sent as it is. It refuses what is past
// the API's limits.
absl::StatusOr<std::vector<OutputFile>> ListOutputs(const std::vector<std::string>& paths);

// Gives `send` each piece, until it says that the call has ended.
absl::Status SendOutputs(const std::vector<OutputFile>& files,
                         absl::FunctionRef<bool(v1::OutputPiece&)> send,
                         const Cancellation& cancellation);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_OUTPUT_SENDER_H_
