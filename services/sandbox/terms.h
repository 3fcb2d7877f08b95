// What callers, the library and the helper program all speak of. Needs no Abseil.

#ifndef JUIZ_SERVICES_SANDBOX_TERMS_H_
#define JUIZ_SERVICES_SANDBOX_TERMS_H_

namespace juiz {

// Where a program starts. It can write there and in /tmp, which /dev/shm is another name for.
inline constexpr char kWorkingFolder[] = "/box";

inline constexpr int kMaxCollectedFiles = 4096;

enum class Ending {
  kExited,
  kSignaled,
  kCpuLimit,
  kWallLimit,
  kMemoryLimit,
  kKilled,  // By the caller.
};

enum class CgroupVersion { kNone, kV1, kV2 };

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_TERMS_H_
