// What both sides of an import hold a package to. docs/import.md lists the limits.

#ifndef JUIZ_SERVICES_BASE_PACKAGE_LIMITS_H_
#define JUIZ_SERVICES_BASE_PACKAGE_LIMITS_H_

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/base/api_limits.h"
#include "services/base/text.h"

namespace juiz {

inline constexpr int64_t kMaxPackageFiles = 200'000;
inline constexpr int64_t kMaxPackageBytes = 8 * kGiB;
inline constexpr size_t kMaxIdBytes = 100;

// Whether a package of `files` files and `bytes` bytes has room for one more of `size`.
inline absl::Status CheckPackageSize(int64_t files, int64_t bytes, int64_t size) {
  const auto past = [](const auto&... limit) {
    return absl::ResourceExhaustedError(absl::StrCat("it is past the limit of ", limit...));
  };
  if (size < 0 || size > kMaxTestFileBytes) return past(FormatBytes(kMaxTestFileBytes), " a file");
  if (files >= kMaxPackageFiles) return past(kMaxPackageFiles, " files a package");
  if (bytes + size > kMaxPackageBytes) return past(FormatBytes(kMaxPackageBytes), " a package");
  return absl::OkStatus();
}

inline absl::Status CheckProblemId(absl::string_view id) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (!id.empty() && id.size() <= kMaxIdBytes && std::ranges::all_of(id, allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(Quoted(id), " cannot be an id, which has 1 to ",
                                                 kMaxIdBytes, " letters, digits, - and _"));
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_PACKAGE_LIMITS_H_
