#include "client/grade/students.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/exit.h"
#include "client/report/terminal.h"
#include "client/transfer/packages.h"
#include "services/base/status.h"
#include "services/testset/folder.h"
#include "services/testset/naming.h"

namespace juiz::client {
namespace {

constexpr absl::string_view kMoodleMark = "_assignsubmission_";
constexpr absl::string_view kClassroomMark = " - ";

// A file or a folder that stands directly in the class.
struct ClassEntry {
  bool is_folder = false;
  // A file's own path is left empty.
  std::vector<StudentFile> files;
  std::string fault;
};

using ClassEntries = std::map<std::string, ClassEntry>;

bool IsToolLitter(absl::string_view name) {
  constexpr absl::string_view kNames[] = {"CMakeFiles", "__pycache__", "node_modules",
                                          "site-packages", "venv"};
  return absl::StartsWith(name, ".") || absl::c_linear_search(kNames, name);
}

bool IsAllDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

std::string StemOfEntry(const std::string& name) {
  const std::filesystem::path stem = std::filesystem::path(name).stem();
  return stem.extension() == ".tar" ? stem.stem() : stem;
}

// Groups files by the first step of their paths.
ClassEntries EntriesOfFiles(std::vector<StudentFile> files) {
  ClassEntries entries;
  for (StudentFile& file : files) {
    const size_t slash = file.path.find('/');
    ClassEntry& entry = entries[file.path.substr(0, slash)];
    entry.is_folder = slash != std::string::npos;
    file.path = entry.is_folder ? file.path.substr(slash + 1) : "";
    entry.files.push_back(std::move(file));
  }
  return entries;
}

// Each folder is opened by itself, so that one that cannot be read costs only its own row.
absl::StatusOr<ClassEntries> EntriesOnDisk(
    const std::filesystem::path& folder,
    absl::FunctionRef<bool(const std::filesystem::path&)> is_teachers) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<FolderEntry> listed, ListFolder(folder));
  ClassEntries entries;
  for (const FolderEntry& found : listed) {
    const std::filesystem::path path = folder / found.name;
    if (IsToolLitter(found.name) || is_teachers(path)) continue;
    ClassEntry& entry = entries[found.name];
    std::error_code error;
    entry.is_folder = is_directory(path, error);
    if (!entry.is_folder) {
      entry.files.push_back({.origin = found.name, .disk_path = path});
    } else if (const absl::StatusOr<FileTree> tree = OpenPackage(path); !tree.ok()) {
      entry.fault = std::string(tree.status().message());
    } else {
      entry.files = FilesOf(*tree, {.origin = found.name + "/"});
      if (entry.files.empty())
        entry.fault = std::string(CheckLinks(tree->bad_links(), {}).message());
    }
  }
  return entries;
}

// Whether all is in one folder that is not a student's, as in a download from Google Drive.
bool IsWrapped(const ClassEntries& entries) {
  if (entries.size() != 1) return false;
  const auto& [name, entry] = *entries.begin();
  if (!entry.is_folder || entry.files.empty() || absl::StrContains(name, kMoodleMark)) return false;
  const std::string& first = entry.files[0].path;
  return entry.files.size() > 1 || absl::StrContains(first, kMoodleMark) ||
         absl::StrContains(first, kClassroomMark);
}

// What the name of an entry says.
struct EntryOwner {
  // It is equal for the entries of one student.
  std::string key;
  std::string name;
  std::string id;
  // What the student called it, if it is a file.
  std::string file_name;
};

// Whether it is a file called "A - B", where either part or the whole may name the student.
bool HasTwoParts(const std::string& entry, bool is_folder) {
  return !is_folder && !absl::StrContains(entry, kMoodleMark) &&
         absl::StrContains(StemOfEntry(entry), kClassroomMark);
}

EntryOwner OwnerOf(const std::string& entry, bool is_folder, const std::string& names) {
  if (const size_t mark = entry.find(std::string(kMoodleMark)); mark != std::string::npos) {
    // "Ana Lima_12_assignsubmission_file_main.py". A group may have no number.
    const std::string who = entry.substr(0, mark);
    const std::string rest = entry.substr(mark + kMoodleMark.size());
    const size_t last = who.rfind('_');
    const bool numbered = last != std::string::npos && IsAllDigits(who.substr(last + 1));
    return {"moodle/" + who, numbered ? who.substr(0, last) : who,
            numbered ? who.substr(last + 1) : "", rest.substr(rest.find('_') + 1)};
  }
  if (is_folder) return {.key = entry, .name = entry};
  const std::string stem = StemOfEntry(entry);
  if (names == "whole" || !HasTwoParts(entry, is_folder))
    return {.key = entry, .name = stem, .file_name = entry};
  const std::string separator(kClassroomMark);
  const size_t mark = names == "first" ? stem.find(separator) : stem.rfind(separator);
  // A numbered copy may be from another student of the same name, so it gets a row of its own.
  const std::string plain = WithoutCopyNumber(stem);
  std::string title = plain.substr(0, mark);
  std::string name = plain.substr(std::min(plain.size(), mark + separator.size()));
  if (names == "first") std::swap(title, name);
  return {.key = absl::StrCat("classroom/", name, "/", stem.substr(plain.size())),
          .name = name,
          .file_name = title + entry.substr(stem.size())};
}

// Whether, read this way, everyone handed in one file with the same title.
bool HasOneTitle(const ClassEntries& entries, const std::string& names) {
  std::set<std::string> titles;
  for (const auto& [name, entry] : entries) {
    if (!HasTwoParts(name, entry.is_folder)) return false;
    titles.insert(StemOfEntry(OwnerOf(name, false, names).file_name));
  }
  return titles.size() == 1;
}

// A file that Classroom copies for each student is called "Student - title", and an upload is
// called "title - Student". The wrong reading would merge people, so in doubt the teacher must say.
absl::Status SettleNames(const ClassEntries& entries, std::string& names) {
  const auto example = std::ranges::find_if(
      entries, [](const auto& entry) { return HasTwoParts(entry.first, entry.second.is_folder); });
  if (example == entries.end()) return absl::OkStatus();
  const std::string file = Quoted(example->first, 200);
  const auto reading = [&](const std::string& part) {
    return absl::StrCat(Quoted(OwnerOf(example->first, false, part).name, 200), " (--names ", part,
                        ")");
  };
  if (names.empty()) {
    const bool first = HasOneTitle(entries, "first");
    if (first == HasOneTitle(entries, "last")) {
      return absl::InvalidArgumentError(absl::StrCat("say whether ", file, " is from ",
                                                     reading("first"), ", ", reading("last"),
                                                     " or ", reading("whole")));
    }
    names = first ? "first" : "last";
  }
  std::cerr << "juiz: " << file << " is taken to be from " << reading(names) << '\n';
  return absl::OkStatus();
}

std::vector<Student> StudentsOf(ClassEntries entries, const std::string& names) {
  std::map<std::string, Student> by_key;
  std::set<std::string> names_with_more_than_documents;
  for (auto& [name, entry] : entries) {
    const EntryOwner owner = OwnerOf(name, entry.is_folder, names);
    Student& student = by_key[owner.key];
    student.name = owner.name;
    student.id = owner.id;
    if (!entry.fault.empty()) student.fault = entry.fault;
    for (StudentFile& file : entry.files) {
      if (file.path.empty()) file.path = owner.file_name;
      student.files.push_back(std::move(file));
    }
    if (!IsDocumentName(name)) names_with_more_than_documents.insert(owner.name);
  }
  std::vector<Student> students;
  for (auto& [key, student] : by_key) {
    // "ana.pdf" beside "ana.py" is not another student.
    const bool is_report = entries.contains(key) && IsDocumentName(key) &&
                           names_with_more_than_documents.contains(student.name);
    if (!is_report) students.push_back(std::move(student));
  }
  std::ranges::stable_sort(students, NaturalLess, [](const Student& student) {
    return absl::AsciiStrToLower(student.name);
  });
  return students;
}

}  // namespace

absl::StatusOr<Roster> ListStudents(
    const std::string& path, std::string names,
    absl::FunctionRef<bool(const std::filesystem::path&)> is_teachers) {
  Roster roster;
  absl::StatusOr<ClassEntries> entries;
  std::filesystem::path folder = path;
  if (std::error_code error; is_directory(folder, error)) {
    entries = EntriesOnDisk(folder, is_teachers);
  } else {
    JUIZ_ASSIGN_OR_RETURN(roster.archive, OpenPackage(path));
    entries = EntriesOfFiles(FilesOf(*roster.archive, {}));
  }
  while (entries.ok() && IsWrapped(*entries)) {
    auto [name, wrapper] = *entries->begin();
    Warn(absl::StrCat("there is only the folder ", Quoted(name, 200),
                      ", so it is taken as the class, and not as a student"));
    entries = roster.archive ? EntriesOfFiles(std::move(wrapper.files))
                             : EntriesOnDisk(folder /= name, is_teachers);
  }
  if (!entries.ok()) return Unusable(entries.status());
  JUIZ_RETURN_IF_ERROR(SettleNames(*entries, names));
  roster.students = StudentsOf(*std::move(entries), names);
  if (!roster.students.empty()) return roster;
  return absl::InvalidArgumentError(Printable(path) +
                                    " holds no student; it needs a file or a folder for each");
}

std::vector<StudentFile> FilesOf(const FileTree& tree, const StudentFile& folder) {
  // A Python environment may have any name.
  std::vector<absl::string_view> environments;
  for (const std::string& file : tree.files()) {
    if (absl::EndsWith(file, "/pyvenv.cfg")) environments.push_back(FolderOf(file));
  }
  std::vector<StudentFile> files;
  for (const std::string& file : tree.files()) {
    const std::vector<absl::string_view> steps = absl::StrSplit(file, '/');
    const auto holds_it = [&](absl::string_view top) { return absl::StartsWith(file, top); };
    if (std::ranges::any_of(steps, IsToolLitter) || std::ranges::any_of(environments, holds_it))
      continue;
    files.push_back({folder.path + file, folder.origin + file, tree.DiskPath(file)});
  }
  return files;
}

bool IsDocumentName(const std::string& name) {
  constexpr absl::string_view kEndings[] = {".doc",   ".docx", ".gif",  ".heic", ".htm", ".html",
                                            ".ipynb", ".jpeg", ".jpg",  ".md",   ".odt", ".pages",
                                            ".pdf",   ".png",  ".pptx", ".rtf",  ".xlsx"};
  return std::ranges::any_of(
      kEndings, [&](absl::string_view ending) { return absl::EndsWithIgnoreCase(name, ending); });
}

std::string WithoutCopyNumber(const std::string& stem) {
  const size_t open = stem.rfind('(');
  if (open == std::string::npos || !stem.ends_with(')') ||
      !IsAllDigits(stem.substr(open + 1, stem.size() - open - 2)))
    return stem;
  return std::string(absl::StripTrailingAsciiWhitespace(absl::string_view(stem).substr(0, open)));
}

}  // namespace juiz::client
