// Runs a program, confined and under limits, and reports facts. docs/security.md says what a
// program can and cannot do; helper/main.cc says how it works.

#ifndef JUIZ_SERVICES_SANDBOX_SANDBOX_H_
#define JUIZ_SERVICES_SANDBOX_SANDBOX_H_

#include <sys/types.h>

#include <climits>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/sandbox/command.h"
#include "services/sandbox/host_facts.h"

namespace juiz {

class HelperPool;
struct CgroupParent;
namespace protocol {
struct Setup;
}

// One run. Destroying it kills the run and waits until all its processes are gone. It may outlive
// its Sandbox.
class Process {
 public:
  Process(Process&& other) noexcept;
  Process& operator=(Process&& other) noexcept;
  ~Process();

  // The program's id in the caller's PID namespace, or -1 once it has ended or if it could not
  // start. Waits until it has started.
  pid_t pid() const;

  // Readable once Wait would not block. For polling only, and only before Wait.
  int fd() const;

  // Makes sure that the helper still watches the run. If it does not, fd() becomes readable and
  // Wait fails. Whoever polls fd() should call this now and then.
  void CheckHelper() const { pid(); }

  // Ends the run, unless it has ended. Any thread may call it, during Wait too.
  void Kill();

  // Call once. When it returns, no process of the run is left. An error is the sandbox's own
  // failure, such as a bad mount or a program that cannot be executed; ABORTED means that the host
  // was short of memory, or that the helper stopped answering.
  absl::StatusOr<Report> Wait();

 private:
  friend class Sandbox;
  struct State;

  explicit Process(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// Thread-safe. It runs any number of commands at once: the caller bounds that.
class Sandbox {
 public:
  struct Options {
    // Host paths that no run may see, though they lie under a system folder or a Mount's source.
    // A Mount of such a path, or of something in it, still works.
    std::vector<std::filesystem::path> hidden;
    // When false, limits are enforced as on a host that gives no cgroup rights.
    bool use_cgroups = true;
    SandboxMode mode = SandboxMode::kNamespaces;
    // Whether Landlock may take the place of namespaces that the host refuses.
    bool may_fall_back = true;
    // A later Landlock is used as if it had only this version's features.
    int max_landlock_abi = INT_MAX;
    // The helper program; libexec/juiz/juiz-sandbox under InstallRoot() when empty.
    std::filesystem::path helper;
    // A helper that takes longer than this to answer is killed.
    absl::Duration patience = absl::Seconds(10);
  };

  // Fails if programs cannot be confined here, and says how to fix the host. On cgroup v2 it may
  // move the calling process: see FindCgroupParent.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Open(const Options& options);

  // Does not wait for the program to start, so a failure to start may come from Process::Wait.
  absl::StatusOr<Process> Start(const Command& command);

  // An error says why programs cannot be run now. After a failure, this tries to run one.
  absl::Status CheckHealth();

  // The one in force.
  SandboxMode mode() const { return mode_; }
  CgroupVersion cgroup_version() const;

  // What is enforced and how, then TimingFacts().
  std::vector<HostFact> Facts() const;

 private:
  explicit Sandbox(absl::Duration patience) : patience_(patience) {}

  // Starts a first helper, to show that programs can be confined in this way.
  absl::Status Try(const std::filesystem::path& program,
                   const absl::StatusOr<CgroupParent>& cgroups, const protocol::Setup& setup);

  const absl::Duration patience_;
  std::shared_ptr<HelperPool> pool_;
  SandboxMode mode_ = SandboxMode::kNamespaces;
  HostFact confinement_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_SANDBOX_H_
