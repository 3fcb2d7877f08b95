#include "services/base/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "services/base/clock.h"
#include "services/base/status.h"

namespace juiz {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Goes through numbers above all those in play, so that no source is overwritten before its turn.
void Arrange(std::vector<int> descriptors, posix_spawn_file_actions_t& actions) {
  if (descriptors.size() < 3) descriptors.resize(3, -1);
  const int count = static_cast<int>(descriptors.size());
  const int spare = std::max(count, std::ranges::max(descriptors) + 1);
  for (int i = 0; i < count; ++i) {
    if (descriptors[i] < 0) {
      posix_spawn_file_actions_addopen(&actions, spare + i, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, descriptors[i], spare + i);
    }
  }
  for (int i = 0; i < count; ++i) posix_spawn_file_actions_adddup2(&actions, spare + i, i);
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
}

}  // namespace

absl::StatusOr<Child> Child::Spawn(const Options& options) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  Arrange(options.descriptors, actions);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const std::vector<char*> argv = Pointers(options.argv);
  std::vector<char*> environment;
  if (options.environment) environment = Pointers(*options.environment);
  pid_t pid = -1;
  const int error = posix_spawnp(&pid, argv[0], &actions, &attributes, argv.data(),
                                 options.environment ? environment.data() : environ);
  if (error != 0) return ErrnoError("cannot start " + options.argv[0], error);
  return Child(pid);
}

Child::~Child() {
  if (pid_ < 0) return;
  Signal(SIGKILL);
  // A process that is traced, or held by a freezer, cannot be reaped.
  Wait(absl::Seconds(2));
}

void Child::Signal(int signal) {
  if (!wait_status_) kill(-pid_, signal);
}

std::optional<int> Child::Wait(absl::Duration timeout) {
  const int flags = timeout == absl::InfiniteDuration() ? 0 : WNOHANG;
  const absl::Time deadline = SteadyNow() + timeout;
  while (!wait_status_) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid_, &status, flags)) != 0) {
      wait_status_ = status;
    } else if (SteadyNow() >= deadline) {
      break;
    } else {
      absl::SleepFor(absl::Microseconds(500));
    }
  }
  return wait_status_;
}

}  // namespace juiz
