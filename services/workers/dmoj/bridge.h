#ifndef JUIZ_SERVICES_WORKERS_DMOJ_BRIDGE_H_
#define JUIZ_SERVICES_WORKERS_DMOJ_BRIDGE_H_

#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/fd.h"
#include "services/workers/curl_handle.h"

namespace juiz::dmoj {

using Packet = nlohmann::json;

// One connection to a DMOJ site's bridge. Each packet travels as its length and its JSON,
// compressed. Any thread may call Send, and one thread makes the other calls.
class Bridge {
 public:
  // `cancellation` must outlive the result.
  static absl::StatusOr<std::unique_ptr<Bridge>> Connect(const PlatformAccess& access,
                                                         bool uses_tls,
                                                         const Cancellation& cancellation);

  // It goes out during Exchange.
  void Send(const Packet& packet);
  bool has_unsent() const;

  // Sends what it can, and gives the packets that have come. It waits for news for at most `wait`.
  // An error ends the connection: it is ABORTED if the bridge closed it.
  absl::StatusOr<std::vector<Packet>> Exchange(absl::Duration wait);

 private:
  Bridge(CurlHandle handle, Fd wake, absl::Duration timeout);
  absl::Status Flush();
  absl::Status Receive(std::vector<Packet>& packets);

  const CurlHandle handle_;
  const Fd wake_;
  const absl::Duration timeout_;
  absl::Time heard_at_;
  std::string received_;
  // TLS must be offered the same bytes until it has taken them.
  std::string sending_;
  mutable std::mutex mutex_;
  std::string queued_;
};

}  // namespace juiz::dmoj

#endif  // JUIZ_SERVICES_WORKERS_DMOJ_BRIDGE_H_
