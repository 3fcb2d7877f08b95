#include "client/report/report_file.h"

#include <filesystem>
#include <fstream>

#include "client/exit.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::client {

absl::Status ClearReport(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) {
    const int first = std::ifstream(path).peek();
    if (first != '<' && first != EOF) {
      return absl::InvalidArgumentError(path +
                                        " is not a report, and would be lost; name another file");
    }
  }
  JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(path, "")));
  // A command that is interrupted leaves no empty report. A link or a device is not ours to remove.
  if (is_regular_file(std::filesystem::symlink_status(path, error))) {
    std::filesystem::remove(path, error);
  }
  return absl::OkStatus();
}

}  // namespace juiz::client
