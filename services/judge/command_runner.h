#ifndef JUIZ_SERVICES_JUDGE_COMMAND_RUNNER_H_
#define JUIZ_SERVICES_JUDGE_COMMAND_RUNNER_H_

#include <memory>
#include <vector>

#include "services/judge/judge.h"
#include "services/runner/program/invocation.h"

namespace juiz {

// A CommandRunner runs the commands that a platform dictates, in place of a language's own. They
// see the system's programs and some toolchains. Its calls need a slot.
class CommandRunner {
 public:
  static absl::StatusOr<CommandRunner> Open(const Judge& judge,
                                            const std::vector<Toolchain>& toolchains,
                                            const Cancellation& cancellation);

  // `call`, with the toolchains in view and their tools first on PATH.
  Invocation WithToolchains(Invocation call) const;

  // Its own command does nothing, so an invocation of it brings another.
  const Program& program() const { return *program_; }

  Outcome Run(Invocation call, const Cancellation& cancellation) const {
    return Invoke(*program_, WithToolchains(std::move(call)), cancellation);
  }

 private:
  std::shared_ptr<const Program> program_;
  std::vector<Mount> mounts_;
  std::string path_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_COMMAND_RUNNER_H_
