// How folders and archives name the entry for which they are refused.

#ifndef JUIZ_SERVICES_TESTSET_REFUSAL_H_
#define JUIZ_SERVICES_TESTSET_REFUSAL_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "services/base/text.h"
#include "services/testset/tree_options.h"

namespace juiz {

inline absl::Status RefuseEntry(absl::string_view entry, absl::string_view reason) {
  return absl::InvalidArgumentError(absl::StrCat(Quoted(entry, 200), " ", reason));
}

inline absl::Status RefuseLink(absl::string_view link, absl::string_view which) {
  return RefuseEntry(link,
                     absl::StrCat("is a link ", which, "; remove it, or put a copy in its place"));
}

inline absl::Status CheckPathLength(absl::string_view entry) {
  if (entry.size() <= kMaxTreePathBytes) return absl::OkStatus();
  return RefuseEntry(entry,
                     absl::StrCat("is longer than ", kMaxTreePathBytes, " bytes; shorten it"));
}

// `count` includes `entry`.
inline absl::Status CheckFileCount(absl::string_view entry, int64_t count, int64_t max_files) {
  if (count <= max_files) return absl::OkStatus();
  return RefuseEntry(entry,
                     absl::StrCat("is past the limit of ", max_files, " files; split them up"));
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_REFUSAL_H_
