// What a new process does to itself before it becomes a program, whether it is then executed or was
// forked from an interpreter. None of these allocates, and each sets errno on failure.

#ifndef JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_SETUP_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_SETUP_H_

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace juiz::helper {

// Sets a resource limit, but no higher than the hard limit that was inherited from the server.
inline bool SetLimit(int resource, rlim_t soft, rlim_t hard) {
  rlimit limit{soft, hard};
  if (setrlimit(resource, &limit) == 0) return true;
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
  return setrlimit(resource, &limit) == 0;
}
inline bool SetLimit(int resource, rlim_t value) { return SetLimit(resource, value, value); }

// Makes `sources` the descriptors 0, 1, 2 and on.
inline bool ArrangeDescriptors(int* sources, int count) {
  for (int i = 0; i < count; ++i) {
    if (sources[i] < count) sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, count);
  }
  for (int i = 0; i < count; ++i) {
    if (dup2(sources[i], i) < 0) return false;
  }
  return true;
}

// Gives up all but the capabilities in the mask `kept`.
inline bool DropCapabilities(uint32_t kept = 0) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{kept, kept, kept}};
  return syscall(SYS_capset, &header, sets) == 0;
}

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_PROCESS_SETUP_H_
