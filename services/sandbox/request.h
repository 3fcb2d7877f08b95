#ifndef JUIZ_SERVICES_SANDBOX_REQUEST_H_
#define JUIZ_SERVICES_SANDBOX_REQUEST_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "services/sandbox/command.h"
#include "services/sandbox/protocol.h"

namespace juiz {

// A Command that has been checked and converted to the helper's messages.
struct HelperRequest {
  protocol::Run run;
  // Those of Command::descriptors that are not negative.
  std::vector<int> descriptors;
  // One for each of Command::files.
  std::vector<protocol::Transfer> files;
};

// `helper` is the program that is to run it.
absl::StatusOr<HelperRequest> MakeHelperRequest(const Command& command,
                                                const std::filesystem::path& helper);

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_REQUEST_H_
