#include "services/sandbox/helper/launch.h"

#include <linux/sched.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <csignal>
#include <string>
#include <string_view>

#include "services/sandbox/helper/filter.h"

namespace juiz::helper {
namespace {

using protocol::DescriptorKind;

constexpr rlim_t kOpenFiles = 1024;

// Everything that the child needs. It shares the helper's memory until it executes the program, so
// it allocates nothing, and leaves any failure here.
struct ChildSetup {
  const std::function<bool()>& enter;
  const Cgroup* cgroup = nullptr;
  std::vector<char*> argv;
  std::vector<char*> environment;
  std::vector<int> descriptors;
  const std::vector<forking::ResourceLimit>& limits;

  const char* failed_action = nullptr;
  int error = 0;
};

// After execve has failed: whether the fault is in the file's own bytes, as when it names a loader
// that does not exist. Whoever wrote the program chose those.
bool IsUnloadable(const char* path) {
  const int error = errno;
  const bool is_hosts =
      error == ENOMEM || error == EAGAIN || error == E2BIG || error == ENFILE || error == ETXTBSY;
  const bool is_there = KeyedCall(SYS_faccessat, AT_FDCWD, path, X_OK) == 0;
  errno = error;
  return is_there && !is_hosts;
}

// Returns only if it fails, with what it could not do, or with null if `enter` failed.
const char* Execute(ChildSetup& setup) {
  if (setup.cgroup != nullptr && !setup.cgroup->Join()) return "join a cgroup for";
  if (!ArrangeDescriptors(setup.descriptors.data(), static_cast<int>(setup.descriptors.size())))
    return "pass descriptors to";
  for (const auto& [resource, limit] : setup.limits) {
    if (!SetLimit(resource, limit.rlim_cur, limit.rlim_max)) return "set the limits of";
  }
  if (!setup.enter()) return nullptr;
  execve(setup.argv[0], setup.argv.data(), setup.environment.data());
  if (!IsUnloadable(setup.argv[0])) return "execute";
  // It ends as it would under a shell.
  constexpr std::string_view kMessage = "the system cannot load the program's file\n";
  KeyedCall(SYS_write, STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(126);
}

[[noreturn]] void RunChild(ChildSetup* setup) {
  setup->failed_action = Execute(*setup);
  setup->error = errno;
  _exit(127);
}

// Makes a keyed call of clone or clone3, whose child calls RunChild on the stack that the arguments
// name. The C library can do neither. Returns -errno on failure.
long Clone(long call, uintptr_t first, uintptr_t second, uintptr_t third, ChildSetup* setup) {
  const uint64_t filter_key = FilterKey();
#if defined(__x86_64__)
  long result = call;
  register uint64_t key asm("r9") = filter_key;
  register ChildSetup* argument asm("r12") = setup;
  asm volatile(
      "syscall\n"
      "test %%rax, %%rax\n"
      "jnz 1f\n"
      "mov %%r12, %%rdi\n"
      "call *%%rbx\n"
      "1:"
      : "+a"(result)
      : "D"(first), "S"(second), "d"(third), "r"(key), "r"(argument), "b"(&RunChild)
      : "rcx", "r11", "cc", "memory");
#elif defined(__aarch64__)
  register long result asm("x0") = static_cast<long>(first);
  register uintptr_t x1 asm("x1") = second;
  register uintptr_t x2 asm("x2") = third;
  register uint64_t key asm("x5") = filter_key;
  register ChildSetup* argument asm("x6") = setup;
  register auto* function asm("x7") = &RunChild;
  register long number asm("x8") = call;
  asm volatile(
      "svc #0\n"
      "cbnz x0, 1f\n"
      "mov x0, x6\n"
      "blr x7\n"
      "1:"
      : "+r"(result)
      : "r"(x1), "r"(x2), "r"(argument), "r"(function), "r"(key), "r"(number)
      : "memory");
#else
#error "The sandbox supports x86-64 and arm64."
#endif
  return result;
}

std::vector<char*> NullTerminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

}  // namespace

Launcher::Launcher() {
  // At 1, unlike 0, the kernel also keeps a core dump from a handler such as apport.
  SetLimit(RLIMIT_CORE, 1);
  SetLimit(RLIMIT_SIGPENDING, 1024);
  // A program should be bound by the run's limits, and not by the server's.
  for (const int resource : {RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_FSIZE}) {
    SetLimit(resource, RLIM_INFINITY);
  }
  struct sysinfo machine{};
  if (sysinfo(&machine) == 0 && NumberAfter("", ReadText("/proc/sys/vm/overcommit_memory")) != 2) {
    max_mapping_bytes_ = static_cast<int64_t>(machine.totalram) * machine.mem_unit / 2;
  }
}

// The stack's limit is above the memory limit, so endless recursion meets the memory limit first.
// glibc reserves the same size for each thread's stack. Where the kernel might refuse so large a
// mapping, the stack gets no limit, which makes glibc choose a small size for threads.
rlim_t Launcher::StackLimit(int64_t memory_bytes) const {
  const int64_t bytes = 2 * memory_bytes + 64 * kMebibyte;
  return bytes <= max_mapping_bytes_ ? bytes : RLIM_INFINITY;
}

Inheritance Launcher::Prepare(const protocol::Run& run,
                              const std::vector<Descriptor>& descriptors) const {
  const auto disk_bytes = static_cast<rlim_t>(run.limits.disk_bytes);
  // A program may raise its stack's limit, as many do. The memory limit does not depend on it.
  Inheritance inheritance{
      .limits = {{RLIMIT_STACK, {StackLimit(run.limits.memory_bytes), RLIM_INFINITY}},
                 {RLIMIT_FSIZE, {disk_bytes, disk_bytes}},
                 {RLIMIT_NOFILE, {kOpenFiles, kOpenFiles}}}};
  std::vector<Descriptor>& opened = inheritance.opened;
  // It is opened anew for each run, since a program can change its flags.
  const int null = *opened.emplace_back(MustOpen("/dev/null", O_RDWR));
  auto next = descriptors.begin();
  for (const DescriptorKind kind : run.descriptor_kinds) {
    int source = kind == DescriptorKind::kNull ? null : **next++;
    // Opening /dev/stdin or /dev/stdout checks the mode, and the program may be another user.
    if (kind == DescriptorKind::kPipe) KeyedCall(SYS_fchmod, source, 0666);
    if (kind == DescriptorKind::kSealedFile) {
      KeyedCall(SYS_fchmod, source, 0555);
      // Reopening gives the run a position and flags of its own.
      source = *opened.emplace_back(MustOpen("/proc/self/fd/" + std::to_string(source), O_RDONLY));
    }
    inheritance.descriptors.push_back(source);
  }
  return inheritance;
}

Program Launcher::Launch(const protocol::Run& run, const Inheritance& inheritance,
                         const Cgroup* cgroup, const std::function<bool()>& enter, int& refusal) {
  ChildSetup setup{.enter = enter,
                   .cgroup = cgroup,
                   .argv = NullTerminated(run.argv),
                   .environment = NullTerminated(run.environment),
                   .descriptors = inheritance.descriptors,
                   .limits = inheritance.limits};
  alignas(16) static char stack[32 << 10];
  int pidfd = -1;
  clone_args arguments{.flags = CLONE_VM | CLONE_VFORK | CLONE_PIDFD,
                       .pidfd = reinterpret_cast<uintptr_t>(&pidfd),
                       .exit_signal = SIGCHLD,
                       .stack = reinterpret_cast<uintptr_t>(stack),
                       .stack_size = sizeof stack};
  long pid = 0;
  // Only clone3 can start a child inside a cgroup, but containers often refuse it.
  if (cgroup != nullptr && cgroup->clone_folder() >= 0) {
    arguments.flags |= CLONE_INTO_CGROUP;
    arguments.cgroup = cgroup->clone_folder();
    pid = Clone(SYS_clone3, reinterpret_cast<uintptr_t>(&arguments), sizeof arguments, 0, &setup);
  } else {
    pid = Clone(SYS_clone, arguments.flags | SIGCHLD, arguments.stack + sizeof stack,
                arguments.pidfd, &setup);
  }
  if (pid < 0) Fail("cannot make a process for " + run.argv[0], static_cast<int>(-pid));
  if (setup.failed_action != nullptr) {
    Fail(std::string("cannot ") + setup.failed_action + " " + run.argv[0], setup.error);
  }
  refusal = setup.error;
  return {static_cast<pid_t>(pid), Descriptor(pidfd)};
}

}  // namespace juiz::helper
