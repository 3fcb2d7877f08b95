#ifndef JUIZ_SERVICES_BASE_UNITS_H_
#define JUIZ_SERVICES_BASE_UNITS_H_

#include <cstdint>

namespace juiz {

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;
inline constexpr int64_t kGiB = 1024 * kMiB;

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_UNITS_H_
