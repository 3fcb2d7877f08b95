// Which files of a class belong to which student. docs/grade.md lists the layouts.

#ifndef JUIZ_CLIENT_GRADE_STUDENTS_H_
#define JUIZ_CLIENT_GRADE_STUDENTS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/testset/file_tree.h"

namespace juiz::client {

struct StudentFile {
  // The path that the student gave it, without what a platform added.
  std::string path;
  // Its path in the class, for the teacher.
  std::string origin;
  // Where to read it.
  std::string disk_path;
};

struct Student {
  // Any bytes. Two students may have the same.
  std::string name;
  // Moodle's number for the participant, or empty.
  std::string id;
  std::vector<StudentFile> files;
  // If not empty, why the files could not be listed.
  std::string fault;
};

struct Roster {
  // In natural order of their names.
  std::vector<Student> students;
  // It keeps the files on disk, if the class is an archive.
  std::optional<FileTree> archive;
};

// `path` is a folder or an archive. What stands directly in a folder is left out if `is_teachers`
// says so. `names` is the value of --names. A class with no student is an error, and so is one
// that needs `names` if that is empty.
absl::StatusOr<Roster> ListStudents(
    const std::string& path, std::string names,
    absl::FunctionRef<bool(const std::filesystem::path&)> is_teachers);

// The files of `tree`, less what editors and build tools leave, as lying under `folder`. Each of
// the two paths of `folder` is empty or ends in a slash.
std::vector<StudentFile> FilesOf(const FileTree& tree, const StudentFile& folder);

// Whether the name is that of a document or a picture, which is never a program.
bool IsDocumentName(const std::string& name);

// "main" for "main(1)" and for "main (1)", as a download numbers files that have one name.
std::string WithoutCopyNumber(const std::string& stem);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_GRADE_STUDENTS_H_
