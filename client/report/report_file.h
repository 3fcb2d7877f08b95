#ifndef JUIZ_CLIENT_REPORT_REPORT_FILE_H_
#define JUIZ_CLIENT_REPORT_REPORT_FILE_H_

#include <string>

#include "absl/status/status.h"

namespace juiz::client {

// For a report that is written when a command ends. It finds a wrong path at the start, and leaves
// no earlier run's report to be taken for this one's. It refuses a file that is not markup.
absl::Status ClearReport(const std::string& path);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_REPORT_FILE_H_
