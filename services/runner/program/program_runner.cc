#include "services/runner/program/program_runner.h"

#include <chrono>
#include <csignal>
#include <utility>

#include "services/base/status.h"
#include "services/blob/spool.h"
#include "services/runner/failures.h"
#include "services/runner/program/capture.h"
#include "services/runner/program/invocation.h"

namespace juiz {
namespace {

// Quick tests share a turn in a slot; slow ones spread over all the slots.
constexpr size_t kBatchSize = 16;
constexpr std::chrono::milliseconds kTurn(5);

// A stalled judge, or a kill that may have come from the host's shortage of memory, earns a second
// run.
bool MayBeTheHostsDoing(const absl::StatusOr<Finished>& run) {
  if (!run.ok()) return absl::IsAborted(run.status());
  return run->signal == SIGKILL && run->outcome.verdict == v1::VERDICT_RUNTIME_ERROR;
}

class ProgramRunner final : public Runner {
 public:
  ProgramRunner(std::shared_ptr<const Program> program, const Limits& limits, NamedFiles files)
      : program_(std::move(program)),
        limits_(limits),
        files_(std::move(files)),
        command_(program_->MakeCommand(limits)) {}

  size_t batch_size() const override { return kBatchSize; }

  void Run(absl::Span<const Content* const> inputs, const Cancellation& cancellation,
           absl::FunctionRef<void(Outcome&)> report) const override {
    const auto deadline = std::chrono::steady_clock::now() + kTurn;
    Command command = command_;
    for (const Content* input : inputs) {
      absl::StatusOr<Finished> run = RunOne(command, *input, cancellation);
      if (MayBeTheHostsDoing(run)) run = RunOne(command, *input, cancellation);
      if (!run.ok()) run = Finished{JudgeError(run.status())};
      report(run->outcome);
      if (cancellation.cancelled() || std::chrono::steady_clock::now() > deadline) return;
    }
  }

 private:
  absl::StatusOr<Finished> RunOne(Command& command, const Content& input,
                                  const Cancellation& cancellation) const {
    if (!files_.input.empty() || !files_.output.empty()) return RunWithFiles(input, cancellation);
    JUIZ_ASSIGN_OR_RETURN(const Fd sealed, SealText(input));
    command.descriptors = {sealed.get()};
    const Venue& venue = program_->venue();
    Spool output(venue.spool_folder, limits_.output_bytes);
    Excerpt errors;
    JUIZ_ASSIGN_OR_RETURN(const Captured run,
                          Capture(venue.sandbox, command, output, errors, cancellation));
    Finished finished{.outcome = program_->Explain(run, errors, limits_),
                      .signal = run.report.signal};
    finished.outcome.output = output.Take();
    return finished;
  }

  absl::StatusOr<Finished> RunWithFiles(const Content& input,
                                        const Cancellation& cancellation) const {
    Invocation invocation{.limits = limits_, .output_file = files_.output};
    (files_.input.empty() ? invocation.input : invocation.files[files_.input]) = {&input};
    return Invoke(*program_, invocation, cancellation);
  }

  const std::shared_ptr<const Program> program_;
  const Limits limits_;
  const NamedFiles files_;
  const Command command_;
};

}  // namespace

std::unique_ptr<Runner> MakeProgramRunner(std::shared_ptr<const Program> program,
                                          const Limits& limits, NamedFiles files) {
  return std::make_unique<ProgramRunner>(std::move(program), limits, std::move(files));
}

}  // namespace juiz
