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
// For the outputs that a contestant hands in, both as they are sent and once zips are unpacked.
inline constexpr int64_t kMaxOutputsBytes = 256 * kMiB;
inline constexpr int kMaxOutputFiles = 10'000;
inline constexpr int64_t kMaxNameBytes = 4096;
inline constexpr int kMaxTestsInBatch = 65'536;
inline constexpr int64_t kMaxTests = 1'000'000'000;
inline constexpr int kMaxGroups = 10'000;
inline constexpr int kMaxOpenCalls = 256;
// For each caller: calls that only use the store, watches, and calls that hand in outputs.
inline constexpr int kMaxOpenStoreCalls = 1024;
inline constexpr int kMaxOpenWatches = 10'000;
inline constexpr int kMaxOpenUploads = 16;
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

// How much of each file of a failed test is sent back.
inline constexpr int64_t kFailedFileBytes = 64 * kKiB;

// The size in which large files travel best.
inline constexpr int64_t kChunkBytes = 256 * kKiB;

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_API_LIMITS_H_
