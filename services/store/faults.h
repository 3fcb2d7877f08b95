// The faults of a store that its own code must tell from other errors of the same code.

#ifndef JUIZ_SERVICES_STORE_FAULTS_H_
#define JUIZ_SERVICES_STORE_FAULTS_H_

#include <utility>

#include "services/base/status.h"

namespace juiz {

enum class StoreFault { kLocked, kReadOnly, kNoFreeConnection };

inline constexpr absl::string_view kStoreFaultKey = "juiz/store-fault";

inline absl::Status WithFault(StoreFault fault, absl::Status status) {
  return WithFact(std::move(status), kStoreFaultKey, static_cast<int>(fault));
}

inline bool HasFault(const absl::Status& status, StoreFault fault) {
  return FactOf(status, kStoreFaultKey) == absl::StrCat(static_cast<int>(fault));
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_FAULTS_H_
