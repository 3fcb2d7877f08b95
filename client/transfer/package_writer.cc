#include "client/transfer/package_writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include "absl/strings/match.h"
#include "client/exit.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

namespace fs = std::filesystem;

absl::Status Taken(const fs::path& path) {
  return absl::InvalidArgumentError(Printable(path.native()) +
                                    " already exists; remove it, or choose another path");
}

absl::Status ZipError(archive* zip) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write the zip: ", absl::NullSafeStringView(archive_error_string(zip))));
}

absl::Status AddToZip(archive* zip, const fs::path& path, const std::string& name) {
  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(path, O_RDONLY));
  struct stat info{};
  if (fstat(file.get(), &info) != 0) return ErrnoError(Printable(name));
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_copy_stat(entry.get(), &info);
  archive_entry_copy_pathname(entry.get(), name.c_str());
  if (archive_write_header(zip, entry.get()) < ARCHIVE_WARN) return ZipError(zip);
  std::string buffer(1 << 16, '\0');
  while (true) {
    JUIZ_ASSIGN_OR_RETURN(const size_t size, ReadSome(file.get(), buffer.data(), buffer.size()));
    if (size == 0) return absl::OkStatus();
    if (archive_write_data(zip, buffer.data(), size) < 0) return ZipError(zip);
  }
}

// The folder's files lie at the top of the zip, where DOMjudge and BOCA look for them.
absl::Status Zip(const fs::path& folder, const fs::path& path) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->is_regular_file(error)) files.insert(entry->path());
  }
  if (error) return ErrnoError(Printable(folder.native()), error.value());
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  if (archive_write_set_format_zip(zip.get()) != ARCHIVE_OK ||
      archive_write_open_filename(zip.get(), path.c_str()) != ARCHIVE_OK) {
    return ZipError(zip.get());
  }
  for (const fs::path& file : files) {
    JUIZ_RETURN_IF_ERROR(AddToZip(zip.get(), file, file.lexically_relative(folder)));
  }
  return archive_write_close(zip.get()) == ARCHIVE_OK ? absl::OkStatus() : ZipError(zip.get());
}

absl::Status MoveToNewPath(const fs::path& from, const fs::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) {
    return absl::OkStatus();
  }
  // Some file systems, such as NFS, lack that flag. There the path is first claimed with an empty
  // folder or file.
  if (errno == EINVAL) {
    std::error_code error;
    const bool claimed = fs::is_directory(from, error) ? mkdir(to.c_str(), 0777) == 0
                                                       : mknod(to.c_str(), S_IFREG | 0666, 0) == 0;
    if (claimed && rename(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  }
  return errno == EEXIST ? Taken(to) : ErrnoError(Printable(to.native()));
}

absl::StatusOr<fs::path> InnerPath(const std::string& path) {
  fs::path inner(path);
  if (inner.has_filename() && !inner.is_absolute() && !absl::StrContains(path, '\0') &&
      std::ranges::none_of(inner, [](const fs::path& step) { return step == ".."; })) {
    return inner;
  }
  return absl::InternalError("the server sent a file outside the package: " + Quoted(path, 200));
}

// Empty if there is no such file.
absl::StatusOr<std::string> DigestOfFile(const fs::path& path) {
  if (std::error_code error; !fs::exists(path, error)) return std::string();
  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(path, O_RDONLY));
  Digester digester;
  std::string buffer(1 << 16, '\0');
  while (true) {
    JUIZ_ASSIGN_OR_RETURN(const size_t size, ReadSome(file.get(), buffer.data(), buffer.size()));
    if (size == 0) return digester.Finish();
    digester.Add({buffer.data(), size});
  }
}

}  // namespace

absl::StatusOr<PackageWriter> PackageWriter::Update(const fs::path& folder) {
  absl::StatusOr<TempDir> scratch = TempDir::Create(folder);
  JUIZ_RETURN_IF_ERROR(Unusable(scratch.status()));
  return PackageWriter(folder, *std::move(scratch));
}

absl::StatusOr<PackageWriter> PackageWriter::Create(const std::string& path) {
  fs::path target(path);
  if (!target.has_filename()) target = target.parent_path();
  if (target.empty()) return absl::InvalidArgumentError("the path to write is empty");
  std::error_code error;
  if (fs::exists(fs::symlink_status(target, error))) return Taken(target);
  const fs::path parent = target.has_parent_path() ? target.parent_path() : ".";
  JUIZ_RETURN_IF_ERROR(Unusable(MakeFolders(parent)));
  absl::StatusOr<TempDir> scratch = TempDir::Create(parent);
  JUIZ_RETURN_IF_ERROR(Unusable(scratch.status()));
  return PackageWriter(std::move(target), *std::move(scratch));
}

absl::Status PackageWriter::Add(const std::string& folder, const v1::PackagePiece& piece) {
  JUIZ_ASSIGN_OR_RETURN(const fs::path inner, InnerPath(piece.path()));
  if (const fs::path path = files() / folder / inner; path != open_path_) {
    JUIZ_RETURN_IF_ERROR(Unusable(MakeFolders(path.parent_path())));
    absl::StatusOr<Fd> file =
        Open(path, O_WRONLY | O_CREAT | O_EXCL, piece.executable() ? 0777 : 0666);
    JUIZ_RETURN_IF_ERROR(Unusable(file.status()));
    open_file_ = *std::move(file);
    open_path_ = path;
  }
  return Unusable(
      WithContext(Printable(piece.path()), WriteAll(open_file_.get(), piece.content())));
}

void PackageWriter::Discard(const std::string& folder) {
  std::error_code error;
  fs::remove_all(files() / folder, error);
}

absl::Status PackageWriter::Finish() {
  open_file_.Close();
  fs::path made = files();
  if (absl::EndsWithIgnoreCase(path_.native(), ".zip")) {
    made = scratch_.path() / "zip";
    JUIZ_RETURN_IF_ERROR(Unusable(Zip(files(), made)));
  }
  return Unusable(MoveToNewPath(made, path_));
}

absl::Status PackageWriter::Apply(const std::vector<v1::FileChange>& changes) {
  open_file_.Close();
  for (const v1::FileChange& change : changes) {
    JUIZ_ASSIGN_OR_RETURN(const fs::path inner, InnerPath(change.path()));
    const absl::StatusOr<std::string> digest = DigestOfFile(path_ / inner);
    JUIZ_RETURN_IF_ERROR(Unusable(WithContext(Printable(change.path()), digest.status())));
    if (*digest != change.old_digest())
      return absl::InvalidArgumentError(Printable(change.path()) + " changed meanwhile; try again");
  }
  for (const v1::FileChange& change : changes) {
    const fs::path path = path_ / change.path();
    if (!change.new_digest().empty()) {
      JUIZ_RETURN_IF_ERROR(Unusable(MakeFolders(path.parent_path())));
      if (rename((files() / change.path()).c_str(), path.c_str()) == 0) continue;
    } else if (unlink(path.c_str()) == 0) {
      // A folder goes with its last file.
      for (fs::path folder = path.parent_path(); rmdir(folder.c_str()) == 0;)
        folder = folder.parent_path();
      continue;
    }
    return Unusable(ErrnoError(Printable(path.native())));
  }
  return absl::OkStatus();
}

}  // namespace juiz::client
