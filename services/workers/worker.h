#ifndef JUIZ_SERVICES_WORKERS_WORKER_H_
#define JUIZ_SERVICES_WORKERS_WORKER_H_

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace juiz {

// How a worker is doing, for the server's health, metrics and log. Thread-safe.
class WorkerStatus {
 public:
  // `platform` is its name as people write it.
  explicit WorkerStatus(std::string platform) : platform_(std::move(platform)) {}

  const std::string& platform() const { return platform_; }
  // The name against which its slot time counts. No token can have it.
  std::string caller() const { return platform_ + " worker"; }

  // Says whether one part of the worker, such as one connection, can do its work. A trouble is
  // logged when no part had it, and so is the end of the last.
  void Report(const std::string& part, const absl::Status& trouble);
  // OK once some part works and none is in trouble. The error leaves the details to the log.
  absl::Status Check() const;

  // The tests whose results it has given the platform, and the internal errors.
  std::atomic<int64_t> results = 0;
  std::atomic<int64_t> errors = 0;
  // How many submissions it holds.
  std::atomic<int> held = 0;

 private:
  bool IsWell() const;

  const std::string platform_;
  mutable std::mutex mutex_;
  std::map<std::string, absl::Status> parts_;
};

// What every worker is told of its platform.
struct PlatformAccess {
  std::string address;
  // What the platform calls this judge.
  std::string name;
  std::string secret;
  // The certificates to trust, if not the system's.
  std::string ca_file;
  // How long the platform may be silent.
  absl::Duration timeout = absl::Minutes(1);
};

// A Worker takes submissions from a contest platform, on threads of its own. Destroying it stops
// them, and abandons what it holds.
class Worker {
 public:
  virtual ~Worker() = default;
  // Takes no more work, and says whether all that it held is finished. It does not wait.
  virtual bool Drain() = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_WORKERS_WORKER_H_
