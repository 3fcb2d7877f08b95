#ifndef JUIZ_SERVICES_SANDBOX_HELPER_LAUNCH_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_LAUNCH_H_

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "services/sandbox/fork/messages.h"
#include "services/sandbox/helper/cgroup.h"
#include "services/sandbox/helper/system.h"

namespace juiz::helper {

struct Program {
  pid_t pid = -1;
  // Readable once it has ended.
  Descriptor pidfd;
  // The memory that it shares with the interpreter that it was forked from.
  int64_t inherited_bytes = 0;
};

// What a run's first process starts with.
struct Inheritance {
  // Its 0, 1, 2 and on.
  std::vector<int> descriptors;
  std::vector<forking::ResourceLimit> limits;
  // Those of the descriptors that were opened for it.
  std::vector<Descriptor> opened;
};

// Starts programs as the helper's children, without its privileges.
class Launcher {
 public:
  // This reads the host's /proc, so it must run before the supervisor is confined.
  Launcher();

  // `descriptors` are those that came with `run`.
  Inheritance Prepare(const protocol::Run& run, const std::vector<Descriptor>& descriptors) const;

  // Returns once the program has been executed. `cgroup` may be null. The child calls `enter` just
  // before that, and exits at once if it fails. Whether that is the helper's failure is for the
  // caller to say, so `refusal` gets the errno.
  static Program Launch(const protocol::Run& run, const Inheritance& inheritance,
                        const Cgroup* cgroup, const std::function<bool()>& enter, int& refusal);

 private:
  rlim_t StackLimit(int64_t memory_bytes) const;

  // The largest mapping that the kernel is sure to grant.
  int64_t max_mapping_bytes_ = 0;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_LAUNCH_H_
