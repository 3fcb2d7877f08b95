// The limits of the API, which both its sides keep to. docs/api.md lists them.

#ifndef JUIZ_SERVICES_BASE_API_LIMITS_H_
#define JUIZ_SERVICES_BASE_API_LIMITS_H_

#include <cstdint>

#include "services/base/units.h"

namespace juiz {

inline constexpr int64_t kMaxMessageBytes = 16 * kMiB;
inline constexpr int64_t kMaxTestFileBytes = kGiB;
inline constexpr int64_t kMaxSubmittedBytes = kMiB;
inline constexpr int kMaxSubmittedFiles = 64;
inline constexpr int64_t kMaxNameBytes = 4096;
inline constexpr int kMaxTestsInBatch = 65'536;
inline constexpr int64_t kMaxTests = 1'000'000'000;
inline constexpr int kMaxGroups = 10'000;
inline constexpr int kMaxOpenCalls = 256;
// For each caller: calls that only use the store, and those of them that are watches.
inline constexpr int kMaxOpenStoreCalls = 1024;
inline constexpr int kMaxOpenWatches = 10'000;
inline constexpr int kMaxPageSize = 500;
inline constexpr int64_t kMaxKeyBytes = 256;

// For a submission that brings its own test.
inline constexpr int64_t kMaxOwnTestBytes = 8 * kMiB;
inline constexpr int kMaxOwnTestSeconds = 20;
inline constexpr int64_t kMaxOwnTestMemoryBytes = 2 * kGiB;
inline constexpr int64_t kMaxOwnTestOutputBytes = 4 * kMiB;
inline constexpr int kMaxOwnTestWallSeconds = 60;
inline constexpr int kMaxOwnTestFiles = 128;
inline constexpr int kMaxOwnTestRuns = 20;
inline constexpr int kMaxOwnTestProcesses = 128;
// Of the arguments together, and of the compiler's options.
inline constexpr int64_t kMaxWordsBytes = 4096;
inline constexpr int64_t kDefaultOwnTestOutputBytes = kMiB;

// The size in which large files travel best.
inline constexpr int64_t kChunkBytes = 256 * kKiB;

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_API_LIMITS_H_
