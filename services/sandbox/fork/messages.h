// The messages between a supervisor and its started interpreter, over two SOCK_SEQPACKET sockets.
// The interpreter itself reads only the first, so its memory never holds anything of a run.
//
//   supervisor                  interpreter               its child
//                          <-   0, once it is ready
//   a byte                 ->
//                          <-   the child's id, or -errno
//   Request, then words    ---------------------------->
//                          <----------------------------  0, or errno

#ifndef JUIZ_SERVICES_SANDBOX_FORK_MESSAGES_H_
#define JUIZ_SERVICES_SANDBOX_FORK_MESSAGES_H_

#include <sys/resource.h>

#include <cstddef>

namespace juiz::forking {

inline constexpr int kInterpreterSocket = 4;
inline constexpr int kChildSocket = 5;

struct ResourceLimit {
  int resource = 0;
  rlimit limit{};
};

// It carries descriptors, in the order of the fields that count them, and last the working folder.
struct Request {
  // The program's 0, 1, 2 and on.
  int program_descriptors = 0;
  // Writing "0" to each joins a cgroup.
  int cgroup_files = 0;
  // Each of these is 0 or 1.
  int landlock_rulesets = 0;
  int roots = 0;

  int limit_count = 0;
  ResourceLimit limits[4];
};

inline constexpr size_t kMaxDescriptors = 64;

}  // namespace juiz::forking

#endif  // JUIZ_SERVICES_SANDBOX_FORK_MESSAGES_H_
