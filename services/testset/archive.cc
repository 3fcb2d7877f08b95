#include "services/testset/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "services/base/fd.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/archive_index.h"
#include "services/testset/decompressor.h"
#include "services/testset/tree_limits.h"

namespace juiz {
namespace {

constexpr size_t kBlockBytes = 64 * kKiB;
// More than the headers and the padding of any one entry.
constexpr int64_t kTarBytesPerEntry = 8 * kKiB;
constexpr char kUnpackIt[] = "; unpack the archive and name the folder";
constexpr char kGetItAgain[] = "; download or pack it again, or unpack it and name the folder";

int64_t MaxTarBytes(const TreeOptions& options) {
  return options.max_bytes + (options.max_files + 2) * kTarBytesPerEntry;
}

struct Entry {
  archive* reader;
  archive_entry* header;
  // Its place in the archive, from 1.
  int64_t number;
  std::string name;
};

std::string LastError(archive* reader) {
  const char* message = archive_error_string(reader);
  return (message == nullptr ? "it is damaged" : Printable(message)) + kGetItAgain;
}

// A tar closes with blocks of zeros, but libarchive also reports a clean end for one that is cut
// between two entries.
absl::Status CheckEnd(archive* reader) {
  const bool is_tar = (archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  if (!is_tar || archive_filter_bytes(reader, 0) > archive_read_header_position(reader)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("the archive is cut short", kGetItAgain));
}

// libarchive verifies every checksum but gzip's, without which damaged bytes pass for a test's own.
absl::Status CheckGzip(const std::string& path, const TreeOptions& options) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (file == nullptr) return ErrnoError("cannot open it");
  if (gzdirect(file.get()) != 0) return absl::OkStatus();
  char block[kBlockBytes];
  int64_t left = MaxTarBytes(options);
  for (int size = 0; left >= 0 && (size = gzread(file.get(), block, sizeof block)) > 0;) {
    left -= size;
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_OK && left >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("its gzip data is damaged", kGetItAgain));
}

absl::Status ForEachEntry(const std::string& path, const TreeOptions& options,
                          absl::FunctionRef<absl::Status(const Entry&)> visit) {
  // libarchive converts names to the locale's encoding, and loses those that it cannot.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [previous = uselocale(utf8)] { uselocale(previous); };

  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(path, O_RDONLY));
  Decompressor decompressor(file.get(), MaxTarBytes(options));
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  // The streaming reader would take a zip that is cut short for one with fewer files.
  archive_read_support_format_zip_seekable(reader);
  archive_read_support_format_tar(reader);
  if (decompressor.Open(reader) != ARCHIVE_OK) {
    return absl::InvalidArgumentError("not a whole zip or tar archive: " + LastError(reader));
  }

  Entry entry = {.reader = reader};
  while (true) {
    const int result = archive_read_next_header(reader, &entry.header);
    if (result == ARCHIVE_EOF) return CheckEnd(reader);
    ++entry.number;
    // A warning is mostly of a name that is not UTF-8, whose bytes are kept. To retry, as is
    // offered for a damaged header, would drop an entry.
    const bool read = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    const char* name = read ? archive_entry_pathname(entry.header) : nullptr;
    if (name == nullptr && decompressor.past_limit()) {
      return absl::InvalidArgumentError(
          absl::StrCat("it unpacks past the limit of ", FormatBytes(options.max_bytes), kUnpackIt));
    }
    if (name == nullptr) {
      return absl::InvalidArgumentError(
          absl::StrCat("cannot read entry ", entry.number, ": ", LastError(reader)));
    }
    entry.name = name;
    // Some Windows archivers write their own separator.
    if (archive_format(reader) == ARCHIVE_FORMAT_ZIP) std::ranges::replace(entry.name, '\\', '/');
    JUIZ_RETURN_IF_ERROR(visit(entry));
  }
}

// Counts unpacked bytes against the limit.
class SizeBudget {
 public:
  explicit SizeBudget(int64_t limit) : limit_(limit) {}

  absl::Status Spend(const Entry& entry, int64_t bytes) {
    if (bytes < 0 || bytes > limit_ - spent_) {
      return RefuseEntry(
          entry.name, absl::StrCat("unpacks past the limit of ", FormatBytes(limit_), kUnpackIt));
    }
    spent_ += bytes;
    return absl::OkStatus();
  }

 private:
  const int64_t limit_;
  int64_t spent_ = 0;
};

absl::Status AddToIndex(const Entry& entry, ArchiveIndex& index) {
  using enum ArchiveIndex::Node::Kind;
  if (const char* target = archive_entry_hardlink(entry.header)) {
    return index.AddHardLink(entry.name, target);
  }
  if (const char* target = archive_entry_symlink(entry.header)) {
    return index.Add(entry.name, {.kind = kLink, .target = target});
  }
  const mode_t type = archive_entry_filetype(entry.header);
  if (type == AE_IFDIR || entry.name.ends_with('/')) return index.Add(entry.name, {kFolder});
  if (type != AE_IFREG)
    return RefuseEntry(entry.name,
                       "is not a file, a folder or a link; pack the archive without it");
  if (archive_entry_is_encrypted(entry.header) != 0) {
    return RefuseEntry(entry.name, "needs a password; unpack the archive first");
  }
  const bool executable = (archive_entry_perm(entry.header) & S_IXUSR) != 0;
  return index.Add(entry.name, {kFile, {.number = entry.number, .executable = executable}});
}

absl::StatusOr<UnpackedArchive::Contents> ReadIndex(const std::string& path,
                                                    const TreeOptions& options) {
  ArchiveIndex index;
  SizeBudget budget(options.max_bytes);
  const auto add = [&](const Entry& entry) {
    JUIZ_RETURN_IF_ERROR(CheckFileCount(entry.name, entry.number, options.max_files));
    JUIZ_RETURN_IF_ERROR(budget.Spend(entry, archive_entry_size(entry.header)));
    return AddToIndex(entry, index);
  };
  JUIZ_RETURN_IF_ERROR(ForEachEntry(path, options, add));
  return index.Flatten(options.max_files);
}

absl::Status Extract(const Entry& entry, const std::string& destination, SizeBudget& budget) {
  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(destination, O_WRONLY | O_CREAT | O_EXCL));
  char block[kBlockBytes];
  while (true) {
    const la_ssize_t size = archive_read_data(entry.reader, block, sizeof block);
    if (size == 0) return absl::OkStatus();
    if (size < 0) return RefuseEntry(entry.name, "cannot be read: " + LastError(entry.reader));
    // A header may state less than its entry holds.
    JUIZ_RETURN_IF_ERROR(budget.Spend(entry, size));
    JUIZ_RETURN_IF_ERROR(WriteAll(file.get(), absl::string_view(block, size)));
  }
}

}  // namespace

absl::StatusOr<UnpackedArchive> UnpackArchive(const std::string& path, const TreeOptions& options) {
  JUIZ_ASSIGN_OR_RETURN(UnpackedArchive::Contents contents, ReadIndex(path, options));
  JUIZ_RETURN_IF_ERROR(CheckLinks(contents.bad_links, options));
  JUIZ_RETURN_IF_ERROR(CheckGzip(path, options));
  absl::flat_hash_set<int64_t> wanted;
  for (const auto& [name, file] : contents.files) wanted.insert(file.number);

  JUIZ_ASSIGN_OR_RETURN(TempDir folder, TempDir::Create());
  SizeBudget budget(options.max_bytes);
  JUIZ_RETURN_IF_ERROR(ForEachEntry(path, options, [&](const Entry& entry) {
    if (!wanted.contains(entry.number)) return absl::OkStatus();
    return Extract(entry, absl::StrCat(folder.path().native(), "/", entry.number), budget);
  }));
  return UnpackedArchive{std::move(folder), std::move(contents)};
}

}  // namespace juiz
