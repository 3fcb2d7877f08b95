#ifndef JUIZ_SERVICES_SANDBOX_HELPER_CONFINEMENT_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_CONFINEMENT_H_

#include <sys/types.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/sandbox/helper/system.h"
#include "services/sandbox/protocol.h"

namespace juiz::helper {

// A way to keep programs apart from the host and from each other. The methods are listed in the
// order in which they are first called. Except for EnterProgram and EnterInterpreter, they report
// an error through Fail.
class Confinement {
 public:
  // What is free on the host's disk, if the run's files are kept there.
  enum class HostRoom { kNone, kLittle, kEnough };

  struct DiskUsage {
    // How much of the run's files is held in memory. It does not count as the program's memory.
    int64_t bytes_in_memory = 0;
    bool full = false;
    // The run has passed its limit and nothing has stopped it, so the supervisor must.
    bool exceeded = false;
    HostRoom host_room = HostRoom::kEnough;
  };

  // What a forked program must enter by itself, as in fork/messages.h.
  struct Entry {
    int landlock_ruleset = -1;
    Descriptor root = Descriptor();
    std::optional<rlim_t> process_limit;
  };

  // Only the parent process runs this, after the supervisor has exited or been killed. No process
  // or file of a run may be left when it returns.
  virtual ~Confinement() = default;

  // Works like fork. The child is the supervisor, and must inherit every orphan of a run.
  virtual pid_t ForkSupervisor() = 0;

  // Confines the supervisor, once, and returns a description for `juiz doctor`. After this call
  // the host's files may be out of reach.
  virtual std::string EnterSupervisor() = 0;

  // Gives `run` its mounts and an empty working folder, which becomes the current folder. That
  // folder belongs to the user that the program will be.
  virtual void Prepare(const protocol::Run& run) = 0;

  // The path at which the run finds the mount of this name, or its working folder for "".
  virtual std::string PathOf(std::string_view name) const = 0;

  // Replaces the placeholders in the run's command and environment with those paths.
  void ResolvePlaceholders(protocol::Run& run) const {
    for (std::vector<std::string>* words : {&run.argv, &run.environment}) {
      for (std::string& word : *words)
        word = protocol::ReplacePlaceholders(word, [this](auto name) { return PathOf(name); });
    }
  }

  // Makes the calling process a part of the run, with no privilege and with its limit on processes.
  // It is called between vfork and exec, so it must not allocate. On failure it sets errno.
  virtual bool EnterProgram(const protocol::Limits& limits) const = 0;

  // The same for an interpreter, which outlives the run that was prepared for it. Its forks must
  // be able to enter later runs, and be unable to reach it from there.
  virtual bool EnterInterpreter(const protocol::Interpreter& interpreter) const = 0;
  // It is given the interpreter's id once that has started, and 0 once it has been reaped.
  virtual void TrackInterpreter(pid_t /*interpreter*/) {}
  // Takes the place of EnterProgram for a fork of the interpreter, which is waiting.
  virtual Entry AdmitFork(pid_t program, const protocol::Limits& limits) = 0;

  // It is given the program's id once that has started, and 0 once no process of the run is left.
  virtual void Track(pid_t /*program*/) {}

  // A descriptor that is readable while a process of the run waits for AnswerCall, or -1.
  virtual int waiting_calls() const { return -1; }
  // Returns whether the call asked for more memory than the host will give.
  virtual bool AnswerCall() { return false; }

  // The run's processes, with parents before their children.
  virtual std::vector<pid_t> ListProcesses() const = 0;

  virtual DiskUsage DiskUsed() const = 0;

  // Whether any process of the run is yet to be reaped.
  virtual bool HasProcesses() const = 0;

  // Kills the run's processes, and none outside the sandbox. It is called again after each wait for
  // a child, until none is left.
  virtual void KillAll() = 0;

  // Undoes what the run changed, after its processes are gone and its files are collected.
  virtual void CleanUp() = 0;
};

// Every run may read these folders, and the entries of /etc whose names start with one of the next.
inline constexpr const char* kSystemFolders[] = {"/usr",   "/bin",   "/sbin",  "/lib",
                                                 "/lib32", "/lib64", "/libx32"};
inline constexpr const char* kConfiguration[] = {"alternatives", "ld.so.c", "crypto-policies"};
inline constexpr const char* kDevices[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                           "/dev/urandom"};
// How many files and folders a run may make. Each takes kernel memory.
inline constexpr int64_t kInodes = 16384;

// The room for a run's files. Each given file may waste most of a page.
inline int64_t DiskBytes(const protocol::Run& run) {
  return run.limits.disk_bytes + run.file_bytes + run.file_count * getpagesize();
}

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_CONFINEMENT_H_
