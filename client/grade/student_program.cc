#include "client/grade/student_program.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/grade/source_text.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/testset/naming.h"

namespace juiz::client {
namespace {

constexpr TreeOptions kStudentArchiveLimits = {
    .max_bytes = kGiB, .max_files = 100'000, .list_bad_links = true};
// An archive may hold archives, but those may not.
constexpr int kStudentArchiveDepth = 2;
constexpr size_t kMostStudentArchives = 16;
constexpr size_t kMostFilesNamed = 5;

struct HandedFile : StudentFile {
  std::string name() const { return std::string(NameOf(path)); }
  std::string stem() const { return std::filesystem::path(path).stem(); }

  SourceKind kind = SourceKind::kOther;
  // It is empty until the file is read.
  std::string text;
};

using HandedFiles = std::vector<HandedFile*>;

template <typename Predicate>
HandedFiles Those(HandedFiles files, Predicate wanted) {
  std::erase_if(files, [&](const HandedFile* file) { return !wanted(*file); });
  return files;
}

std::string NamesOf(const HandedFiles& files) {
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(files.size(), kMostFilesNamed); ++i)
    names.push_back(Quoted(files[i]->path, 200));
  const size_t more = files.size() - names.size();
  return absl::StrJoin(names, ", ") + (more > 0 ? absl::StrCat(" and ", more, " more") : "");
}

absl::Status TooMuchSource(const std::string& what) {
  return absl::InvalidArgumentError(absl::StrCat(what, ": a program may have ", kMaxSubmittedFiles,
                                                 " files, of ", FormatBytes(kMaxSubmittedBytes),
                                                 " in all"));
}

// Lists the files, with what each archive holds in its place. `archives` keeps those on disk.
absl::Status UnpackAll(const std::vector<StudentFile>& files, int depth,
                       std::vector<FileTree>& archives, std::vector<HandedFile>& unpacked) {
  for (const StudentFile& file : files) {
    if (depth == 0 || !IsArchiveName(absl::AsciiStrToLower(file.path))) {
      unpacked.push_back({file, KindOfSource(file.path)});
      continue;
    }
    if (archives.size() == kMostStudentArchives) {
      return absl::InvalidArgumentError(
          absl::StrCat("there are more than ", kMostStudentArchives, " archives"));
    }
    absl::StatusOr<FileTree> tree = FileTree::OpenArchive(file.disk_path, kStudentArchiveLimits);
    JUIZ_RETURN_IF_ERROR(WithContext(Quoted(file.path, 200), tree.status()));
    const auto inner = FilesOf(*tree, {file.path + "/", file.origin + "/"});
    archives.push_back(*std::move(tree));
    JUIZ_RETURN_IF_ERROR(UnpackAll(inner, depth - 1, archives, unpacked));
  }
  return absl::OkStatus();
}

absl::Status ReadText(HandedFile& file) {
  std::error_code error;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(file.disk_path, error));
  if (error) return ErrnoError(Quoted(file.path, 200), error.value());
  if (size > kMaxSubmittedBytes) return TooMuchSource(Quoted(file.path, 200) + " is too large");
  JUIZ_ASSIGN_OR_RETURN(file.text, ReadFile(file.disk_path));
  return absl::OkStatus();
}

// The files that may be the main one, all read. Without any of a common language, they are the
// texts, whose language the server may know.
absl::StatusOr<HandedFiles> ReadSources(const HandedFiles& files) {
  HandedFiles sources =
      Those(files, [](const HandedFile& file) { return file.kind != SourceKind::kOther; });
  const bool common = !sources.empty();
  if (!common)
    sources = Those(files, [](const HandedFile& file) { return !IsDocumentName(file.path); });
  if (std::ssize(sources) > kMaxSubmittedFiles) return TooMuchSource("there are too many files");
  for (HandedFile* file : sources) JUIZ_RETURN_IF_ERROR(ReadText(*file));
  sources = Those(sources, [&](const HandedFile& file) {
    return !absl::StripAsciiWhitespace(file.text).empty() &&
           (common || file.text.find('\0') == std::string::npos);
  });
  if (!sources.empty()) return sources;
  if (files.empty()) return absl::InvalidArgumentError("no file was handed in");
  return absl::InvalidArgumentError(absl::StrCat(
      common ? "the source is empty in " : "there is no source code, only ", NamesOf(files)));
}

bool IsTestOrSetup(const HandedFile& file) {
  const std::string stem = file.stem();
  return stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test") ||
         stem == "test" || stem == "tests" || file.path.ends_with("Test.java") ||
         stem == "__init__" || stem == "setup" || stem == "conftest";
}

bool CanStart(const HandedFile& file, const HandedFiles& sources) {
  if (IsLinked(file.kind)) return HasEntryPoint(file.kind, file.text);
  const std::string package = std::filesystem::path(file.path).parent_path().filename();
  return std::ranges::none_of(sources, [&](const HandedFile* other) {
    if (other == &file || other->kind != file.kind || IsTestOrSetup(*other)) return false;
    const bool is_outside = !absl::StartsWith(other->path, FolderOf(file.path));
    return ImportsModule(other->text, file.stem()) ||
           (is_outside && ImportsModule(other->text, package));
  });
}

bool IsCalled(const HandedFile& file, const std::string& name) {
  const std::string plain = absl::StrCat("/", FolderOf(file.path), WithoutCopyNumber(file.stem()));
  const std::string extension = std::filesystem::path(file.path).extension();
  return !name.empty() && (absl::EndsWithIgnoreCase(plain, "/" + name) ||
                           absl::EndsWithIgnoreCase(plain + extension, "/" + name));
}

// Each rule narrows the choice, unless no file meets it.
absl::StatusOr<HandedFile*> ChooseMain(const HandedFiles& sources, const std::string& main_name) {
  HandedFiles choice = sources;
  const auto prefer = [&](auto rule) {
    if (HandedFiles fewer = Those(choice, rule); !fewer.empty()) choice = std::move(fewer);
  };
  prefer([&](const HandedFile& file) { return IsCalled(file, main_name); });
  prefer([](const HandedFile& file) { return !IsTestOrSetup(file); });
  prefer([&](const HandedFile& file) { return CanStart(file, sources); });
  // If the teacher asked for another name, main.py is no likelier than the rest.
  prefer([&](const HandedFile& file) {
    return main_name.empty() && (IsCalled(file, "main") || IsCalled(file, "__main__"));
  });
  if (choice.size() == 1) return choice[0];
  return absl::InvalidArgumentError(absl::StrCat("cannot tell the main file among ",
                                                 NamesOf(choice),
                                                 "; remove the others, or name it with --main"));
}

// Whether the file goes with `user`, which is part of the program that starts at `start`.
bool IsNeeded(const HandedFile& file, const HandedFile& user, const HandedFile& start) {
  using enum SourceKind;
  if (file.kind == kOther) {
    // A header, a file of data, or a module in a language that is not common.
    const std::string name = file.name();
    if (IsDocumentName(name) || name == file.stem()) return false;
    if (name == "go.mod" || name == "package.json") return true;
    const bool is_module = start.path.ends_with(name.substr(file.stem().size()));
    return MentionsWord(user.text, is_module ? file.stem() : name);
  }
  if (file.kind != start.kind) return false;
  if (!IsLinked(file.kind))
    return file.stem() == "__init__" || MentionsWord(user.text, file.stem());
  if (file.kind == kJava && MentionsWord(user.text, file.stem())) return true;
  return &user == &start && !IsTestOrSetup(file) && !HasEntryPoint(file.kind, file.text);
}

// The main file, and then those that it needs. Other exercises and drafts are left out, since they
// could keep it from compiling.
absl::StatusOr<HandedFiles> Gather(HandedFile& start, const HandedFiles& files,
                                   const HandedFiles& sources) {
  const HandedFiles rivals = Those(sources, [&](const HandedFile& file) {
    return &file != &start && file.kind == start.kind && !IsTestOrSetup(file) &&
           (IsLinked(file.kind) ? HasEntryPoint(file.kind, file.text)
                                : file.name() == start.name());
  });
  HandedFiles rest = Those(files, [&](const HandedFile& file) {
    const size_t shared = CommonFolder(file.path, start.path).size();
    return &file != &start && std::ranges::none_of(rivals, [&](const HandedFile* rival) {
      return CommonFolder(file.path, rival->path).size() > shared;
    });
  });
  HandedFiles program = {&start};
  for (size_t i = 0; i < program.size(); ++i) {
    const auto needed = [&](const HandedFile& file) { return IsNeeded(file, *program[i], start); };
    for (HandedFile* file : Those(rest, needed)) {
      if (program.size() == kMaxSubmittedFiles) return TooMuchSource("there are too many files");
      JUIZ_RETURN_IF_ERROR(ReadText(*file));
      program.push_back(file);
      std::erase(rest, file);
    }
  }
  return program;
}

// Any file that is left out may have been the program, or a part of it, unless it is a document.
std::string DescribeChoice(const HandedFiles& program, const HandedFiles& files,
                           const HandedFiles& sources, const std::string& main_name) {
  HandedFiles left = Those(files, [&](const HandedFile& file) {
    return !IsDocumentName(file.path) && std::ranges::count(program, &file) == 0;
  });
  std::ranges::stable_partition(
      left, [](const HandedFile* file) { return file->kind != SourceKind::kOther; });
  const bool misnamed = !main_name.empty() && !IsCalled(*program[0], main_name);
  if (sources.size() == 1 && left.empty() && !misnamed) return "";
  std::string text = "judged " + NamesOf({program[0]});
  if (program.size() > 1)
    text += " with " + NamesOf(HandedFiles(program.begin() + 1, program.end()));
  if (!left.empty()) text += " and not " + NamesOf(left);
  return misnamed ? text + ", as there is no " + Quoted(main_name, 200) : text;
}

// A C or C++ source that another includes gets a header's name. Otherwise it would also be compiled
// by itself, and its functions would be defined twice.
void RenameIncludedSources(const HandedFiles& program) {
  for (HandedFile* file : program) {
    if (file == program[0] || (file->kind != SourceKind::kC && file->kind != SourceKind::kCpp))
      continue;
    const std::string name = file->name();
    const auto includes_it = [&](const HandedFile* user) { return IncludesFile(user->text, name); };
    if (std::ranges::none_of(program, includes_it)) continue;
    file->path += ".inc";
    for (HandedFile* user : program) {
      absl::StrReplaceAll({{"\"" + name + "\"", "\"" + name + ".inc\""},
                           {"/" + name + "\"", "/" + name + ".inc\""}},
                          &user->text);
    }
  }
}

}  // namespace

absl::StatusOr<StudentProgram> ReadProgram(const Student& student, const std::string& main_name) {
  if (!student.fault.empty()) return absl::InvalidArgumentError(student.fault);
  std::vector<FileTree> archives;
  std::vector<HandedFile> unpacked;
  JUIZ_RETURN_IF_ERROR(UnpackAll(student.files, kStudentArchiveDepth, archives, unpacked));
  HandedFiles files;
  for (HandedFile& file : unpacked) files.push_back(&file);
  JUIZ_ASSIGN_OR_RETURN(const HandedFiles sources, ReadSources(files));
  JUIZ_ASSIGN_OR_RETURN(HandedFile* const start, ChooseMain(sources, main_name));
  JUIZ_ASSIGN_OR_RETURN(const HandedFiles parts, Gather(*start, files, sources));
  StudentProgram program{.origin = start->origin,
                         .has_main_name = IsCalled(*start, main_name),
                         .choice = DescribeChoice(parts, files, sources, main_name)};
  RenameIncludedSources(parts);

  absl::string_view top = FolderOf(start->path);
  for (const HandedFile* part : parts) top = CommonFolder(top, part->path);
  size_t bytes = 0;
  for (const HandedFile* part : parts) {
    v1::SourceFile& file = *program.source.add_files();
    file.set_name(part->path.substr(top.size()));
    file.set_content(part->text);
    bytes += file.name().size() + file.content().size();
  }
  if (bytes > kMaxSubmittedBytes) return TooMuchSource("the files are too large");
  return program;
}

}  // namespace juiz::client
