#include "services/juizd/stores.h"

#include <spdlog/spdlog.h>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/store/cluster_store.h"
#include "services/store/postgres.h"
#include "services/store/sqlite.h"

namespace juiz {

absl::StatusOr<Stores> OpenStores(const std::string& url, const std::filesystem::path& data_folder,
                                  int64_t spare_bytes) {
  const std::filesystem::path data = std::filesystem::absolute(data_folder);
  Stores stores;
  if (url.empty()) {
    stores.database = OpenSqlite(data / "store/juiz.db");
    stores.problems = std::make_unique<FolderStore>(*stores.database, data / "store", spare_bytes);
    return stores;
  }
  JUIZ_ASSIGN_OR_RETURN(stores.database, OpenPostgres(url));
  stores.problems = std::make_unique<ClusterStore>(*stores.database, data / "cluster", spare_bytes);
  const absl::Status status = stores.database->Read([](Sql&) { return absl::OkStatus(); });
  if (status.ok()) return stores;
  if (!absl::IsUnavailable(status) && !absl::IsAborted(status)) return status;
  spdlog::warn("{}", Printable(status.message()));
  return stores;
}

}  // namespace juiz
