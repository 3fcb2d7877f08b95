// fork.so: the library that a started interpreter loads, and that makes a run of each of its forks.
//
// The interpreter has one thread, and lives in the sandbox beside the supervisor. It does not know
// the filter's key, since its children get a copy of its memory. Where a run has a root of its own,
// the interpreter has the one capability that entering it takes, and each child gives that up.

#include <fcntl.h>
#include <linux/capability.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "services/sandbox/fork/messages.h"
#include "services/sandbox/helper/process_setup.h"

namespace juiz::forking {
namespace {

void Reply(int socket, int number) {
  if (send(socket, &number, sizeof number, MSG_NOSIGNAL) < 0) _exit(1);
}

// Works like fork, but the child passes to the supervisor, which can then wait for it as for any
// program. The process between them shares the caller's memory, so it costs little.
//
// NOLINTBEGIN(bugprone-unsafe-functions,*.Vfork,*.vfork): as above.
[[gnu::noinline]] pid_t ForkOrphan() {
  static volatile pid_t child = 0;
  const pid_t between = vfork();
  if (between == 0) {
    // A signal to the child's process group must not reach the interpreter.
    setsid();
    const pid_t forked = fork();
    if (forked == 0) return 0;
    child = forked < 0 ? -errno : forked;
    _exit(0);
  }
  if (between < 0) return -errno;
  TEMP_FAILURE_RETRY(waitpid(between, nullptr, 0));
  return child;
}
// NOLINTEND(bugprone-unsafe-functions,*.Vfork,*.vfork)

// The C library chooses this size from the stack's limit, but only when a program starts.
bool SizeThreadStacks() {
  rlimit stack{};
  pthread_attr_t attributes;
  return getrlimit(RLIMIT_STACK, &stack) == 0 &&
         (stack.rlim_cur == RLIM_INFINITY ||
          (pthread_attr_init(&attributes) == 0 &&
           pthread_attr_setstacksize(&attributes, stack.rlim_cur) == 0 &&
           pthread_setattr_default_np(&attributes) == 0));
}

bool EnterRun(const Request& request, const int* next) {
  for (int i = 0; i < request.cgroup_files; ++i) {
    if (write(*next++, "0", 1) != 1) return false;
  }
  if (request.landlock_rulesets > 0 && syscall(SYS_landlock_restrict_self, *next++, 0) != 0)
    return false;
  if (request.roots > 0 && (fchdir(*next++) != 0 || chroot(".") != 0)) return false;
  for (int i = 0; i < request.limit_count; ++i) {
    const auto& [resource, limit] = request.limits[i];
    if (!helper::SetLimit(resource, limit.rlim_cur, limit.rlim_max)) return false;
  }
  return fchdir(*next) == 0 && SizeThreadStacks() && helper::DropCapabilities() &&
         prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0;
}

// Returns the size of the words, once this process is a run and has only the run's descriptors.
ssize_t BecomeRun(char* words, size_t room) {
  Request request;
  iovec parts[] = {{&request, sizeof request}, {words, room}};
  int descriptors[kMaxDescriptors];
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptors)];
  msghdr message{
      .msg_iov = parts, .msg_iovlen = 2, .msg_control = control, .msg_controllen = sizeof control};
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(kChildSocket, &message, 0));
  const cmsghdr* rights = CMSG_FIRSTHDR(&message);
  if (size <= 0 || rights == nullptr || (message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0)
    _exit(1);
  std::memcpy(descriptors, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));

  const int count = request.program_descriptors;
  const int socket = fcntl(kChildSocket, F_DUPFD, count);
  const bool entered =
      EnterRun(request, descriptors + count) && helper::ArrangeDescriptors(descriptors, count);
  Reply(socket, entered ? 0 : errno);
  if (!entered || syscall(SYS_close_range, count, ~0U, 0) != 0) _exit(1);
  return size - static_cast<ssize_t>(sizeof request);
}

ssize_t ForkRuns(char* words, size_t room) {
  Reply(kInterpreterSocket, 0);
  for (char byte = 0; TEMP_FAILURE_RETRY(recv(kInterpreterSocket, &byte, 1, 0)) == 1;) {
    const pid_t child = ForkOrphan();
    if (child == 0) return BecomeRun(words, room);
    Reply(kInterpreterSocket, child);
  }
  _exit(0);
}

}  // namespace
}  // namespace juiz::forking

extern "C" {

// Never returns in the interpreter, but once in each run. `words` then holds the number of the
// command's words in decimal, those words, and its environment, with a NUL between each two. The
// result is their size, which is at most 128 KiB.
[[gnu::visibility("default")]] long juiz_fork_runs(char* words, size_t room) {
  return juiz::forking::ForkRuns(words, room);
}

// Ends a run without running the destructors of the interpreter's libraries.
[[gnu::visibility("default")]] void juiz_exit(int status) {
  std::fflush(nullptr);
  _exit(status);
}

}  // extern "C"
