#ifndef JUIZ_SERVICES_JUIZD_STORES_H_
#define JUIZ_SERVICES_JUIZD_STORES_H_

#include "absl/status/statusor.h"
#include "services/juizd/setup.h"

namespace juiz {

// Those of --database, or else of the data folder. Nothing is asked of them yet.
absl::StatusOr<Stores> OpenStores(const Flags& flags);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_STORES_H_
