#ifndef JUIZ_SERVICES_STORE_STORE_MONITOR_H_
#define JUIZ_SERVICES_STORE_STORE_MONITOR_H_

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/base/loop.h"
#include "services/store/database.h"

namespace juiz {

// A StoreMonitor knows whether this node can write to its store. It finds out by committing a write
// that changes nothing, every two seconds. Thread-safe.
class StoreMonitor {
 public:
  // `database` must outlive it. The disk of `folder` must have room too, unless that is empty.
  // `on_change` is called on the monitor's thread with the whole error when writing stops working,
  // and with OK when it works again.
  StoreMonitor(Database& database, std::filesystem::path folder,
               std::function<void(const absl::Status&)> on_change);

  // Never waits. An error names the cause in words that anybody may see.
  absl::Status health() const;

 private:
  absl::Duration Step();

  Database& database_;
  const std::filesystem::path folder_;
  const std::function<void(const absl::Status&)> on_change_;
  const std::string name_;

  mutable std::mutex mutex_;
  absl::Status health_;
  absl::Time write_began_ = absl::InfiniteFuture();
  Loop loop_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_STORE_MONITOR_H_
