#ifndef JUIZ_SERVICES_TESTSET_TREE_OPTIONS_H_
#define JUIZ_SERVICES_TESTSET_TREE_OPTIONS_H_

#include <cstddef>
#include <cstdint>

#include "services/base/units.h"

namespace juiz {

// The longest path within a folder or an archive.
inline constexpr size_t kMaxTreePathBytes = 1024;

struct TreeOptions {
  // What an archive may unpack to.
  int64_t max_bytes = 8 * kGiB;
  // The entries of an archive and, in a folder too, those reached through links to folders.
  int64_t max_files = 1'000'000;
  // Whether a link may lead out of a folder. None may ever lead out of an archive.
  bool follow_outside_links = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_TREE_OPTIONS_H_
