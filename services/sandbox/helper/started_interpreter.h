#ifndef JUIZ_SERVICES_SANDBOX_HELPER_STARTED_INTERPRETER_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_STARTED_INTERPRETER_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

#include "services/sandbox/helper/confinement.h"
#include "services/sandbox/helper/launch.h"

namespace juiz::helper {

// A StartedInterpreter is the supervisor's side of the interpreter from which it forks runs. It is
// only a way to save time, so none of its failures is the helper's.
class StartedInterpreter {
 public:
  explicit StartedInterpreter(Confinement& confinement) : confinement_(confinement) {}

  // Call it before each run is prepared. Afterwards either `wanted` is running, or none is.
  void Switch(const protocol::Interpreter& wanted);

  // Returns once the fork has entered the run. It gives nothing if no interpreter is running, and
  // none is running if it gives nothing. `cgroup` may be null.
  std::optional<Program> Fork(const protocol::Run& run, const Inheritance& inheritance,
                              const Cgroup* cgroup);

  // Takes note of a child that the supervisor has reaped, and says whether it was the interpreter.
  bool NoteReaped(pid_t child);

  // Why the wanted interpreter is not running.
  const std::string& failure() const { return failure_; }

 private:
  void Start();
  void Stop();
  void GiveUp(std::string why);
  // The next number on `socket`, unless `sender` ends or takes too long. Held calls are answered
  // meanwhile only if the sender is the interpreter.
  std::optional<int> Await(const Descriptor& socket, const Program& sender);

  Confinement& confinement_;
  protocol::Interpreter wanted_;
  std::optional<Program> process_;
  Descriptor interpreter_socket_;
  Descriptor child_socket_;
  // When it is next started anew, whether it is running or has failed.
  int64_t expiry_ = 0;
  bool has_forked_ = false;
  std::string failure_;
};

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_STARTED_INTERPRETER_H_
