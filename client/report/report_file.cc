#include "client/report/report_file.h"

#include <filesystem>

#include "client/exit.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::client {

absl::Status ClearReport(const std::string& path) {
  JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(path, "")));
  // A command that is interrupted leaves no empty report. A link or a device is not ours to remove.
  std::error_code error;
  if (is_regular_file(std::filesystem::symlink_status(path, error))) {
    std::filesystem::remove(path, error);
  }
  return absl::OkStatus();
}

}  // namespace juiz::client
