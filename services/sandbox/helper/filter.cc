#include "services/sandbox/helper/filter.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>

#include "services/sandbox/helper/system.h"

// A call that no rule names answers ENOSYS, which runtimes take as an old kernel. That covers
// io_uring, ptrace, bpf, perf, userfaultfd, keyrings, System V IPC, message queues, inotify, memory
// files and unshare; and clone3, whose flags a filter cannot see.

namespace juiz::helper {
namespace {

// libseccomp passes over the calls that an architecture lacks.
// clang-format off
#define S SCMP_SYS
constexpr int kAllowed[] = {
    // Descriptors.
    S(read), S(write), S(readv), S(writev), S(pread64), S(pwrite64), S(preadv), S(pwritev),
    S(preadv2), S(pwritev2), S(lseek), S(close), S(close_range), S(dup), S(dup2), S(dup3), S(pipe),
    S(pipe2), S(sendfile), S(splice), S(vmsplice), S(copy_file_range), S(fsync), S(fdatasync),
    S(fadvise64), S(fallocate), S(ftruncate),
    // Files. The confinement decides which ones they reach.
    S(open), S(openat), S(creat), S(stat), S(lstat), S(fstat), S(newfstatat), S(statx), S(statfs),
    S(fstatfs), S(access), S(faccessat), S(faccessat2), S(getdents), S(getdents64), S(getcwd),
    S(chdir), S(fchdir), S(mkdir), S(mkdirat), S(rmdir), S(unlink), S(unlinkat), S(rename),
    S(renameat), S(renameat2), S(link), S(linkat), S(symlink), S(symlinkat), S(readlink),
    S(readlinkat), S(umask), S(mknod), S(mknodat),
    // Memory.
    S(brk), S(munmap), S(mremap), S(mprotect), S(madvise), S(msync), S(membarrier),
    // Processes and threads.
    S(fork), S(vfork), S(execve), S(execveat), S(exit), S(exit_group), S(wait4), S(waitid),
    S(futex), S(set_tid_address), S(set_robust_list), S(rseq), S(arch_prctl), S(getpid), S(getppid),
    S(gettid), S(getpgrp), S(getrlimit), S(setrlimit), S(getrusage), S(getcpu), S(sched_yield),
    S(sched_get_priority_min), S(sched_get_priority_max),
    // Identity, which cannot change without capabilities. posix_spawn sets it to what it is.
    S(getuid), S(geteuid), S(getresuid), S(getgid), S(getegid), S(getresgid), S(getgroups),
    S(setuid), S(setgid), S(setresuid), S(setresgid), S(capget), S(capset),
    // Signals.
    S(rt_sigaction), S(rt_sigprocmask), S(rt_sigreturn), S(rt_sigpending), S(rt_sigsuspend),
    S(rt_sigtimedwait), S(sigaltstack), S(signalfd4), S(pause), S(restart_syscall),
    // Time and waiting.
    S(clock_gettime), S(clock_getres), S(gettimeofday), S(time), S(times), S(nanosleep),
    S(clock_nanosleep), S(alarm), S(getitimer), S(setitimer), S(timer_create), S(timer_settime),
    S(timer_gettime), S(timer_getoverrun), S(timer_delete), S(timerfd_create), S(timerfd_settime),
    S(timerfd_gettime), S(poll), S(ppoll), S(select), S(pselect6), S(epoll_create),
    S(epoll_create1), S(epoll_ctl), S(epoll_wait), S(epoll_pwait), S(eventfd), S(eventfd2),
    // Sockets that are bound or connected already.
    S(sendto), S(recvfrom), S(sendmsg), S(recvmsg), S(shutdown), S(getsockname), S(getpeername),
    S(getsockopt), S(accept), S(accept4),
    // The machine.
    S(uname), S(sysinfo), S(getrandom)};

constexpr int kKeyed[] = {S(clone3), S(openat2), S(flock), S(ioctl), S(socket), S(setpriority),
                          S(pidfd_open), S(pidfd_send_signal)};

// These are safe only behind a listener's filter.
constexpr int kHeld[] = {S(bind), S(connect), S(listen), S(prlimit64)};

// An extended attribute would stay on the writable folders, which the next run may get.
constexpr int kUnsupported[] = {
    S(getxattr), S(lgetxattr), S(fgetxattr), S(listxattr), S(llistxattr), S(flistxattr),
    S(setxattr), S(lsetxattr), S(fsetxattr)};
#undef S
// clang-format on

// The call succeeds and does nothing.
constexpr uint32_t kSucceed = SCMP_ACT_ERRNO(0);

scmp_arg_cmp Bits(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

void CheckSeccomp(int result) {
  if (result < 0) Fail("cannot set up the system call filter", -result);
}

void AddRulesOnArguments(scmp_filter_ctx filter) {
  constexpr uint64_t kNamespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                                   CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), {Bits(0, kNamespaces, 0)});

  // The host's pool of huge pages counts toward no limit.
  AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), {Bits(3, MAP_HUGETLB, 0)});

  // A datagram socket could send to any socket file that a mount holds.
  for (const int type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(socketpair), {IntIs(0, AF_UNIX), Bits(1, 0xf, type)});
  }

  AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(socket),
          {{0, SCMP_CMP_EQ, AF_UNIX}, Bits(1, 0xf, SOCK_STREAM)});
  AddRule(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(socket), {{0, SCMP_CMP_NE, AF_UNIX}});
  // Servers set this by habit. Some other options would have the kernel give a socket a name.
  AddRule(filter, kSucceed, SCMP_SYS(setsockopt), {IntIs(1, SOL_SOCKET), IntIs(2, SO_REUSEADDR)});

  AddRule(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(setpriority), {{5, SCMP_CMP_NE, FilterKey()}});

  // Choosing a CPU would let a run slow down a neighbour. But .NET starts no thread unless the
  // thread may ask.
  AddRule(filter, kSucceed, SCMP_SYS(sched_setaffinity), {{0, SCMP_CMP_EQ, 0}});
  AddRule(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(sched_setaffinity), {{0, SCMP_CMP_NE, 0}});

  // A lower priority would let a run keep its slot longer. But Mono complains on standard output
  // unless its threads may ask.
  AddRule(filter, kSucceed, SCMP_SYS(sched_setscheduler));

  // A lock on a file that all runs see would show to a neighbour. Go and Java insist on locking.
  AddRule(filter, kSucceed, SCMP_SYS(flock), {{5, SCMP_CMP_NE, FilterKey()}});
  for (const int command : {F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW}) {
    AddRule(filter, kSucceed, SCMP_SYS(fcntl), {IntIs(1, command)});
  }
  for (const int command :
       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ, F_SETPIPE_SZ,
        F_GET_SEALS, F_ADD_SEALS, F_GETLK, F_OFD_GETLK}) {
    AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), {IntIs(1, command)});
  }

  // What standard libraries ask of their streams, and nothing that reaches a driver.
  for (const int request : {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX}) {
    AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), {IntIs(1, request)});
  }
  for (const int option : {PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG}) {
    AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(prctl), {IntIs(0, option)});
  }
}

}  // namespace

void AddRule(scmp_filter_ctx filter, uint32_t action, int call,
             std::initializer_list<scmp_arg_cmp> conditions) {
  CheckSeccomp(seccomp_rule_add_array(filter, action, call, conditions.size(), conditions.begin()));
}

void AllowKeyed(scmp_filter_ctx filter, int call) {
  AddRule(filter, SCMP_ACT_ALLOW, call, {{5, SCMP_CMP_EQ, FilterKey()}});
}

uint64_t FilterKey() {
  static const uint64_t key = [] {
    uint64_t random = 0;
    Check(getrandom(&random, sizeof random, 0), "get random bytes");
    return random;
  }();
  return key;
}

void LoadFilter(bool has_listener, void (*add_rules)(scmp_filter_ctx filter)) {
  // This is the last chance to empty the bounding set, where the supervisor has the right to.
  for (int capability = 0; prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;) ++capability;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
  if (filter == nullptr) CheckSeccomp(-ENOSYS);
  // Another architecture's calls have other numbers, which the rules know nothing of.
  CheckSeccomp(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
  for (const int call : kAllowed) AddRule(filter, SCMP_ACT_ALLOW, call);
  for (const int call : kKeyed) AllowKeyed(filter, call);
  for (const int call : kUnsupported) AddRule(filter, SCMP_ACT_ERRNO(ENOTSUP), call);
  if (has_listener) {
    for (const int call : kHeld) AddRule(filter, SCMP_ACT_ALLOW, call);
  } else {
    // A process may change only its own limits, since the helper may be the same user.
    AddRule(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), {IntIs(0, 0)});
  }
  AddRulesOnArguments(filter);
  add_rules(filter);
  // This also sets no_new_privs.
  CheckSeccomp(seccomp_load(filter));
  seccomp_release(filter);
}

}  // namespace juiz::helper
