#include "services/juizd/stores.h"

#include "services/base/status.h"
#include "services/store/cluster_store.h"
#include "services/store/postgres.h"

namespace juiz {

absl::StatusOr<Stores> OpenStores(const Flags& flags) {
  if (flags.database.empty()) return OpenFolderStores(flags);
  PostgresOptions options;
  // A server tries again by itself, and meanwhile must say why it waits, and heed signals.
  if (flags.command == Flags::Command::kServe) options.first_patience = absl::Seconds(1);
  Stores stores;
  JUIZ_ASSIGN_OR_RETURN(stores.database, OpenPostgres(flags.database, options));
  stores.problems = std::make_unique<ClusterStore>(
      *stores.database, std::filesystem::path(flags.data) / "cluster", flags.spare_mib * kMiB);
  return stores;
}

}  // namespace juiz
