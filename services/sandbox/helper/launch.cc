#include "services/sandbox/helper/launch.h"

#include <linux/capability.h>
#include <linux/sched.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <csignal>
#include <string>

#include "services/sandbox/helper/filter.h"

namespace juiz::helper {
namespace {

using protocol::Channel;

constexpr rlim_t kOpenFiles = 1024;

// All that the child needs. It shares the helper's memory until it executes the program, so it
// allocates nothing, and leaves any failure here.
struct Plan {
  const Cgroup* cgroup = nullptr;
  std::vector<char*> argv;
  std::vector<char*> environment;
  std::vector<int> descriptors;
  std::vector<std::pair<int, rlim_t>> limits;

  const char* failed_action = nullptr;
  int error = 0;
};

// A hard limit can only be lowered, so one inherited from the server stands.
bool Limit(int resource, rlim_t value) {
  rlimit limit{value, value};
  if (setrlimit(resource, &limit) == 0) return true;
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max;
  return setrlimit(resource, &limit) == 0;
}

bool ArrangeDescriptors(std::vector<int>& sources) {
  const int count = static_cast<int>(sources.size());
  for (int& source : sources) {
    if (source < count) source = fcntl(source, F_DUPFD_CLOEXEC, count);
  }
  for (int i = 0; i < count; ++i) {
    if (dup2(sources[i], i) < 0) return false;
  }
  return true;
}

bool DropPrivileges() {
  constexpr uid_t kId = protocol::kProgramId;
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
  return syscall(SYS_setresuid, kId, kId, kId) == 0 && KeyedCall(SYS_capset, &header, none) == 0;
}

// Returns only if it fails, with what it could not do.
const char* Execute(Plan& plan) {
  if (plan.cgroup != nullptr && !plan.cgroup->Join()) return "join a cgroup for";
  if (!ArrangeDescriptors(plan.descriptors)) return "pass descriptors to";
  for (const auto& [resource, value] : plan.limits) {
    if (!Limit(resource, value)) return "set the limits of";
  }
  if (!DropPrivileges()) return "drop privileges for";
  execve(plan.argv[0], plan.argv.data(), plan.environment.data());
  return "execute";
}

[[noreturn]] void RunChild(Plan* plan) {
  plan->failed_action = Execute(*plan);
  plan->error = errno;
  _exit(127);
}

// clone3, with the child calling RunChild on the stack that `arguments` names. Only clone3 can
// start a child inside a cgroup, and the C library has no wrapper for it. Returns -errno on
// failure.
long Clone(clone_args* arguments, Plan* plan) {
  const uint64_t filter_key = FilterKey();
#if defined(__x86_64__)
  long result = SYS_clone3;
  register uint64_t key asm("r9") = filter_key;
  asm volatile(
      "syscall\n"
      "test %%rax, %%rax\n"
      "jnz 1f\n"
      "mov %%rdx, %%rdi\n"
      "call *%%rbx\n"
      "1:"
      : "+a"(result)
      : "D"(arguments), "S"(sizeof *arguments), "r"(key), "d"(plan), "b"(&RunChild)
      : "rcx", "r11", "cc", "memory");
#elif defined(__aarch64__)
  register long result asm("x0") = reinterpret_cast<long>(arguments);
  register size_t size asm("x1") = sizeof *arguments;
  register Plan* argument asm("x2") = plan;
  register auto* function asm("x3") = &RunChild;
  register uint64_t key asm("x5") = filter_key;
  register long number asm("x8") = SYS_clone3;
  asm volatile(
      "svc #0\n"
      "cbnz x0, 1f\n"
      "mov x0, x2\n"
      "blr x3\n"
      "1:"
      : "+r"(result)
      : "r"(size), "r"(argument), "r"(function), "r"(key), "r"(number)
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

Launcher::Launcher() : last_pid_(open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC)) {
  // At 1, unlike 0, the kernel also keeps a core dump from a handler such as apport.
  Limit(RLIMIT_CORE, 1);
  Limit(RLIMIT_SIGPENDING, 1024);
  // No limit of the server's should bind a program in place of the run's own.
  for (const int resource : {RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_FSIZE}) {
    Limit(resource, RLIM_INFINITY);
  }
  struct sysinfo machine{};
  if (sysinfo(&machine) == 0 && NumberAfter("", ReadText("/proc/sys/vm/overcommit_memory")) != 2) {
    max_mapping_bytes_ = static_cast<int64_t>(machine.totalram) * machine.mem_unit / 2;
  }
}

// Above the memory limit, so that endless recursion meets that one first. glibc reserves as much
// for each thread, which suits a deep recursion there too; but where the kernel might refuse so
// much, no limit at all makes glibc choose a small size.
rlim_t Launcher::StackLimit(int64_t memory_bytes) const {
  const int64_t bytes = 2 * memory_bytes + 64 * kMebibyte;
  return bytes <= max_mapping_bytes_ ? bytes : RLIM_INFINITY;
}

Program Launcher::Launch(const protocol::Run& run, const std::vector<Descriptor>& descriptors,
                         const Cgroup* cgroup) const {
  // The kernel counts processes for each user of each user namespace, the helper among them unless
  // it is root.
  const rlim_t processes = run.limits.processes + (getuid() == protocol::kProgramId ? 1 : 0);
  Plan plan{.cgroup = cgroup,
            .argv = NullTerminated(run.argv),
            .environment = NullTerminated(run.environment),
            .limits = {{RLIMIT_STACK, StackLimit(run.limits.memory_bytes)},
                       {RLIMIT_NPROC, processes},
                       {RLIMIT_FSIZE, run.limits.disk_bytes},
                       {RLIMIT_NOFILE, kOpenFiles}}};
  // For each run, since its flags can be changed.
  const Descriptor null = MustOpen("/dev/null", O_RDWR);
  std::vector<Descriptor> reopened;
  auto next = descriptors.begin();
  for (const Channel channel : run.channels) {
    int source = channel == Channel::kNull ? *null : **next++;
    // Opening /dev/stdin or /dev/stdout checks the mode, and the program may be another user.
    if (channel == Channel::kPipe) fchmod(source, 0666);
    if (channel == Channel::kSealedFile) {
      fchmod(source, 0555);
      // For a position and flags of its own.
      source =
          *reopened.emplace_back(MustOpen("/proc/self/fd/" + std::to_string(source), O_RDONLY));
    }
    plan.descriptors.push_back(source);
  }

  // Otherwise a process id would tell a run how many processes the last one made.
  if (last_pid_) Check(pwrite(*last_pid_, "1", 1, 0), "reset process ids");

  alignas(16) static char stack[32 << 10];
  int pidfd = -1;
  clone_args arguments{.flags = CLONE_VM | CLONE_VFORK | CLONE_PIDFD,
                       .pidfd = reinterpret_cast<uintptr_t>(&pidfd),
                       .exit_signal = SIGCHLD,
                       .stack = reinterpret_cast<uintptr_t>(stack),
                       .stack_size = sizeof stack};
  if (cgroup != nullptr && cgroup->birthplace() >= 0) {
    arguments.flags |= CLONE_INTO_CGROUP;
    arguments.cgroup = cgroup->birthplace();
  }
  const long pid = Clone(&arguments, &plan);
  if (pid < 0) Fail("cannot make a process for " + run.argv[0], static_cast<int>(-pid));
  if (plan.failed_action != nullptr) {
    Fail(std::string("cannot ") + plan.failed_action + " " + run.argv[0], plan.error);
  }
  return {static_cast<pid_t>(pid), Descriptor(pidfd)};
}

}  // namespace juiz::helper
