#ifndef JUIZ_SERVICES_JUIZD_STORES_H_
#define JUIZ_SERVICES_JUIZD_STORES_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/store/database.h"
#include "services/store/problem_store.h"

namespace juiz {

struct Stores {
  std::unique_ptr<Database> database;
  std::unique_ptr<ProblemStore> problems;
};

// With no `url`, those of the data folder, which it does not touch. A database that is away is no
// error, since a node may well start before it does; one that this program cannot use is.
absl::StatusOr<Stores> OpenStores(const std::string& url, const std::filesystem::path& data_folder,
                                  int64_t spare_bytes);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_STORES_H_
