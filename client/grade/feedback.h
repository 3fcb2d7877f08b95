// A folder with a text file for each student, which shows the first test that failed.

#ifndef JUIZ_CLIENT_GRADE_FEEDBACK_H_
#define JUIZ_CLIENT_GRADE_FEEDBACK_H_

#include <filesystem>
#include <vector>

#include "absl/status/status.h"
#include "client/grade/mark.h"

namespace juiz::client {

// Whether MakeFeedbackFolder made it.
bool IsFeedbackFolder(const std::filesystem::path& path);

// It refuses a folder that already holds something else.
absl::Status MakeFeedbackFolder(const std::filesystem::path& path);

// It first removes the files that it wrote there before, and no others.
absl::Status WriteFeedback(const std::filesystem::path& folder,
                           const std::vector<StudentMark>& marks);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_FEEDBACK_H_
