#ifndef JUIZ_SERVICES_STORE_COLLECTOR_H_
#define JUIZ_SERVICES_STORE_COLLECTOR_H_

#include <cstdint>

#include "absl/status/status.h"
#include "services/store/storage.h"

namespace juiz {

// Does the work of FolderStore::Collect.
absl::Status CollectVersions(Storage& storage, int64_t spare_bytes);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_COLLECTOR_H_
