// The marks of a class, as a table, as JSON Lines and as CSV.

#ifndef JUIZ_CLIENT_GRADE_MARK_SHEET_H_
#define JUIZ_CLIENT_GRADE_MARK_SHEET_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/grade/mark.h"

namespace juiz::client {

void PrintMarks(const std::vector<StudentMark>& marks);
void PrintMarksAsJson(const std::vector<StudentMark>& marks);

std::string MarksAsCsv(const std::vector<StudentMark>& marks);

// Whether the file begins as MarksAsCsv does.
bool IsMarkSheet(const std::filesystem::path& path);

// Fails unless the CSV can be written there later. It refuses a file that holds something else, and
// leaves an earlier sheet as it is.
absl::Status CheckSheetPath(const std::string& path);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_MARK_SHEET_H_
