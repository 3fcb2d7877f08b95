// The library's side of the helper processes.

#ifndef JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/base/child.h"
#include "services/base/fd.h"
#include "services/sandbox/cgroup_home.h"
#include "services/sandbox/protocol.h"

namespace juiz {

// A helper process, which runs one command at a time.
class Helper {
 public:
  // Returns once the helper has confined itself.
  static absl::StatusOr<std::unique_ptr<Helper>> Start(const std::filesystem::path& program,
                                                       const protocol::Setup& setup);

  Helper(Child child, Fd socket, std::vector<std::string> cgroups);
  // Ends any run, and waits until the helper and its cgroups are gone.
  ~Helper();

  int socket() const { return socket_.get(); }

  // The next message. After an error, which may be the helper's Failure, the helper is of no use.
  absl::StatusOr<protocol::Inbox*> Receive();

  // Those of its last run, which it still has mounted.
  std::vector<protocol::Binding> bindings;

 private:
  Child child_;
  Fd socket_;
  protocol::Inbox inbox_;
  std::vector<std::string> cgroups_;
};

// Keeps helpers between runs. Thread-safe.
class HelperPool {
 public:
  // `cgroups` holds the reason if there are none to use.
  HelperPool(std::filesystem::path program, absl::StatusOr<CgroupHome> cgroups,
             std::vector<std::string> hidden);
  ~HelperPool();

  // An idle helper, if possible one that has `bindings` mounted, or else a new one.
  absl::StatusOr<std::unique_ptr<Helper>> Take(const std::vector<protocol::Binding>& bindings);

  void Return(std::unique_ptr<Helper> helper);

  const absl::StatusOr<CgroupHome>& cgroups() const { return cgroups_; }

 private:
  std::unique_ptr<Helper> TakeIdle(const std::vector<protocol::Binding>& bindings);

  const std::filesystem::path program_;
  const absl::StatusOr<CgroupHome> cgroups_;
  const std::vector<std::string> hidden_;
  absl::Mutex mutex_;
  // The most recently used is last.
  std::vector<std::unique_ptr<Helper>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_POOL_H_
