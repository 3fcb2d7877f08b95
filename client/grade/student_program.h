// Finding the program among a student's files. docs/grade.md gives the rules.

#ifndef JUIZ_CLIENT_GRADE_STUDENT_PROGRAM_H_
#define JUIZ_CLIENT_GRADE_STUDENT_PROGRAM_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/grade/students.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

struct StudentProgram {
  // The main file and those that it needs. The language is not set.
  v1::Source source;
  // The main file's path in the class.
  std::string origin;
  // Whether the main file has the name that the teacher expects.
  bool has_main_name = false;
  // Which files were taken and which were left, in words. It is empty if there was no choice.
  std::string choice;
};

// `main_name` is the name that the teacher expects the main file to have, or is empty. An error
// says, for the student's row, why there is no program or more than one.
absl::StatusOr<StudentProgram> ReadProgram(const Student& student, const std::string& main_name);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_STUDENT_PROGRAM_H_
