#include "services/store/manifest.h"

#include "absl/strings/str_split.h"
#include "services/base/digest.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// An entry of an index in PostgreSQL holds about 2,700 bytes.
constexpr size_t kMaxStoredPathBytes = 1024;

absl::Status CheckPath(const std::string& path) {
  if (path.size() > kMaxStoredPathBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("its path is longer than ", kMaxStoredPathBytes, " bytes; shorten it"));
  }
  for (const absl::string_view step : absl::StrSplit(path, '/')) {
    if (step.empty() || step == "." || step == ".." || step.find('\0') != step.npos) {
      return absl::InvalidArgumentError("a path must be relative, with no \".\" or \"..\"");
    }
    if (step == ".juiz") {
      return absl::InvalidArgumentError(
          "the name .juiz is kept for the files that an import makes; rename or remove it");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Manifest::Add(const std::string& path, const ListedFile& file) {
  if (const absl::Status status = Check(path, file); !status.ok()) {
    return WithContext(Quoted(path, 200), status);
  }
  files_[path] = file;
  return absl::OkStatus();
}

absl::Status Manifest::Check(const std::string& path, const ListedFile& file) {
  const auto& [digest, size] = file.blob;
  JUIZ_RETURN_IF_ERROR(CheckPath(path));
  if (files_.contains(path)) return absl::InvalidArgumentError("it is listed twice");
  if (!IsDigest(digest)) {
    return absl::InvalidArgumentError("a digest is 64 lower-case hexadecimal digits");
  }
  const auto [known, is_new] = sizes_.try_emplace(digest, size);
  if (known->second != size) {
    return absl::InvalidArgumentError("another file has the same digest and another size");
  }
  JUIZ_RETURN_IF_ERROR(CheckPackageSize(std::ssize(files_), bytes_, is_new ? size : 0));
  if (is_new) bytes_ += size;
  return absl::OkStatus();
}

std::string Manifest::Version() const {
  Digester digester;
  digester.Add(absl::StrCat(name_.size(), " ", name_));
  for (const auto& [path, file] : files_) {
    digester.Add(absl::StrCat(file.blob.digest, file.executable ? "x" : "-", file.blob.size, " ",
                              path.size(), " ", path));
  }
  return digester.Finish();
}

}  // namespace juiz
