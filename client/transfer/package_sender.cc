#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/notification.h"
#include "client/exit.h"
#include "client/report/terminal.h"
#include "client/transfer/input_file.h"
#include "client/transfer/packages.h"
#include "services/base/digest.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/testset/unread_links.h"

namespace juiz::client {
namespace {

constexpr int kFilesInMessage = 1024;

class Sender {
 public:
  Sender(const FileTree& tree, std::string name, ProgressLine& progress)
      : tree_(tree), name_(std::move(name)), progress_(progress) {}
  ~Sender() { progress_.Clear(); }

  // Finds each file's size and digest. A package that is too large is refused before any is read.
  absl::Status BuildManifest(bool builds_tests = false) {
    JUIZ_ASSIGN_OR_RETURN(imported_.link_notices, PassOverUnreadLinks(tree_, builds_tests));
    for (const std::string& notice : imported_.link_notices)
      Warn(absl::StrCat(Printable(name_), ": ", notice));
    // Tests are often links to one another.
    std::map<std::pair<dev_t, ino_t>, size_t> first_with_inode;
    std::vector<size_t> same_as;
    int64_t bytes = 0;
    for (const std::string& path : tree_.files()) {
      struct stat info{};
      if (stat(tree_.DiskPath(path).c_str(), &info) != 0) return ErrnoError(Quoted(path, 200));
      const auto [first, is_new] =
          first_with_inode.try_emplace({info.st_dev, info.st_ino}, files_.size());
      const int64_t size = is_new ? info.st_size : 0;
      JUIZ_RETURN_IF_ERROR(
          WithContext(Quoted(path, 200), CheckPackageSize(std::ssize(files_), bytes, size)));
      bytes += size;
      same_as.push_back(first->second);
      v1::PackageFile& file = files_.emplace_back();
      file.set_path(path);
      file.set_size(info.st_size);
      file.set_executable(tree_.executable(path));
    }
    for (size_t i = 0; i < files_.size(); ++i) {
      progress_.Show(absl::StrCat("reading file ", i + 1, " of ", files_.size()));
      if (same_as[i] != i) {
        files_[i].set_digest(files_[same_as[i]].digest());
        continue;
      }
      Digester digester;
      JUIZ_RETURN_IF_ERROR(ReadPieces(files_[i], [&](absl::string_view piece) {
        digester.Add(piece);
        return true;
      }));
      files_[i].set_digest(digester.Finish());
      by_digest_[files_[i].digest()] = &files_[i];
    }
    imported_.files = std::ssize(files_);
    return absl::OkStatus();
  }

  // `request` holds what else the first message says.
  template <typename Request>
  absl::Status Write(Request request, Send<Request> send, const Cancellation& cancellation) {
    request.mutable_manifest()->set_name(name_);
    for (const v1::PackageFile& file : files_) {
      *request.mutable_manifest()->add_files() = file;
      if (request.manifest().files_size() < kFilesInMessage) continue;
      if (!send(request)) return absl::OkStatus();
      request.Clear();
    }
    request.mutable_manifest()->set_last(true);
    if (!send(request)) return absl::OkStatus();
    while (!missing_known_.WaitForNotificationWithTimeout(absl::Milliseconds(5))) {
      if (cancellation.cancelled()) return absl::OkStatus();
    }
    return Unusable(SendMissing(send));
  }

  template <typename Response>
  absl::Status Read(const Response& response) {
    if (response.has_progress()) progress_.Show(Printable(response.progress()));
    if (!response.has_missing() || missing_known_.HasBeenNotified()) return absl::OkStatus();
    for (const std::string& digest : response.missing().digests()) {
      const auto file = by_digest_.find(digest);
      if (file == by_digest_.end()) {
        return absl::InternalError(
            "the server asked for a file that the package does not have; try again");
      }
      missing_.push_back(file->second);
      ++imported_.sent_files;
      imported_.sent_bytes += static_cast<int64_t>(file->second->size());
    }
    if (response.missing().last()) missing_known_.Notify();
    return absl::OkStatus();
  }

  const Imported& imported() const { return imported_; }

 private:
  // Gives exactly the file's size, in one piece at least, for as long as `take` says true.
  absl::Status ReadPieces(const v1::PackageFile& file,
                          absl::FunctionRef<bool(absl::string_view)> take) {
    JUIZ_ASSIGN_OR_RETURN(const Fd fd, Open(tree_.DiskPath(file.path()), O_RDONLY));
    size_t left = file.size();
    do {
      JUIZ_ASSIGN_OR_RETURN(const size_t count,
                            ReadSome(fd.get(), buffer_.data(), std::min(left, buffer_.size())));
      if (count == 0 && left > 0) {
        return absl::InvalidArgumentError(Quoted(file.path(), 200) +
                                          " changed while it was read; try again");
      }
      if (!take({buffer_.data(), count})) break;
      left -= count;
    } while (left > 0);
    return absl::OkStatus();
  }

  template <typename Request>
  absl::Status SendMissing(Send<Request> send) {
    Request request;
    int64_t bytes = 0;
    bool open = true;
    for (const v1::PackageFile* file : missing_) {
      JUIZ_RETURN_IF_ERROR(ReadPieces(*file, [&](absl::string_view content) {
        v1::FilePiece& piece = *request.mutable_pieces()->add_pieces();
        piece.set_digest(file->digest());
        piece.set_content(content.data(), content.size());
        bytes += std::ssize(content);
        if (bytes >= kChunkBytes || request.pieces().pieces_size() == kFilesInMessage) {
          open = send(request);
          request.Clear();
          bytes = 0;
        }
        return open;
      }));
      if (!open) return absl::OkStatus();
    }
    if (request.has_pieces()) send(request);
    return absl::OkStatus();
  }

  const FileTree& tree_;
  const std::string name_;
  std::vector<v1::PackageFile> files_;
  absl::flat_hash_map<std::string, const v1::PackageFile*> by_digest_;
  std::vector<char> buffer_ = std::vector<char>(kChunkBytes);
  ProgressLine& progress_;
  Imported imported_;

  // The reader fills it, and then hands it to the writer.
  std::vector<const v1::PackageFile*> missing_;
  absl::Notification missing_known_;
};

}  // namespace

std::string PackageName(const std::string& path) {
  std::error_code error;
  const std::filesystem::path full = std::filesystem::absolute(path, error).lexically_normal();
  if (std::filesystem::is_directory(full, error)) return (full / "").parent_path().filename();
  const std::filesystem::path stem = full.stem();
  return stem.extension() == ".tar" ? stem.stem() : stem;
}

absl::StatusOr<FileTree> OpenPackage(const std::string& path, const std::string& contest_folder) {
  absl::StatusOr<FileTree> tree = FileTree::Open(path, {.max_bytes = kMaxPackageBytes,
                                                        .max_files = kMaxPackageFiles,
                                                        .contest_folder = contest_folder,
                                                        .list_bad_links = true});
  if (!tree.ok()) return Unusable(tree.status());
  return tree;
}

absl::StatusOr<Imported> SendTree(Connection& connection, const FileTree& tree,
                                  const std::string& name, const std::string& id,
                                  ProgressLine& progress) {
  using Request = v1::ImportProblemRequest;
  Sender sender(tree, name, progress);
  JUIZ_RETURN_IF_ERROR(Unusable(sender.BuildManifest()));
  Request first;
  first.mutable_manifest()->set_id(id);
  v1::Problem problem;
  JUIZ_RETURN_IF_ERROR(connection.ImportProblem(
      [&](Send<Request> send, const Cancellation& cancellation) {
        return sender.Write(first, send, cancellation);
      },
      [&](const v1::ImportProblemResponse& response) {
        if (response.has_problem()) problem = response.problem();
        return sender.Read(response);
      }));
  Imported imported = sender.imported();
  imported.problem = std::move(problem);
  return imported;
}

absl::Status SendTreeToBuild(Connection& connection, const FileTree& tree, const std::string& name,
                             bool rebuild, Reader<v1::BuildTestsResponse> read) {
  using Request = v1::BuildTestsRequest;
  ProgressLine progress(ProgressLine::Fallback::kLog);
  Sender sender(tree, name, progress);
  JUIZ_RETURN_IF_ERROR(Unusable(sender.BuildManifest(/*builds_tests=*/true)));
  Request first;
  first.set_rebuild(rebuild);
  return connection.BuildTests(
      [&](Send<Request> send, const Cancellation& cancellation) {
        return sender.Write(first, send, cancellation);
      },
      [&](const v1::BuildTestsResponse& response) {
        JUIZ_RETURN_IF_ERROR(sender.Read(response));
        return read(response);
      });
}

absl::StatusOr<Imported> SendPackage(Connection& connection, const std::string& path,
                                     const std::string& id) {
  JUIZ_ASSIGN_OR_RETURN(const FileTree tree, OpenPackage(path));
  ProgressLine progress;
  absl::StatusOr<Imported> imported = SendTree(connection, tree, PackageName(path), id, progress);
  if (!imported.ok()) return WithContext(Printable(path), imported.status());
  WarnOfNotices(imported->problem);
  for (const std::string& notice : imported->link_notices) imported->problem.add_notices(notice);
  return imported;
}

absl::StatusOr<std::string> ResolveProblem(Connection& connection, const std::string& argument) {
  if (std::error_code error; !IsPath(argument) && std::filesystem::exists(argument, error)) {
    const absl::Status known = connection.GetProblem(Printable(argument)).status();
    if (absl::IsNotFound(known)) {
      return absl::NotFoundError(
          absl::StrCat(known.message(), "; for the folder, write ", ShellWord("./" + argument)));
    }
  }
  if (!IsPath(argument)) return Printable(argument);
  if (LooksLikeSource(argument)) {
    return absl::InvalidArgumentError(
        argument + " looks like a program; name its problem first, by an id or a folder of tests");
  }
  JUIZ_ASSIGN_OR_RETURN(const Imported imported, SendPackage(connection, argument, ""));
  return "@" + imported.problem.version();
}

}  // namespace juiz::client
