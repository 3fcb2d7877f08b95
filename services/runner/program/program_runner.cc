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
bool MayBeTheHostsDoing(const absl::StatusOr<Outcome>& outcome) {
  if (!outcome.ok()) return absl::IsAborted(outcome.status());
  return outcome->verdict == v1::VERDICT_RUNTIME_ERROR &&
         outcome->message.starts_with("killed by " + DescribeSignal(SIGKILL));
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
      absl::StatusOr<Outcome> outcome = RunOne(command, *input, cancellation);
      if (MayBeTheHostsDoing(outcome)) outcome = RunOne(command, *input, cancellation);
      if (!outcome.ok()) outcome = JudgeError(outcome.status());
      report(*outcome);
      if (cancellation.cancelled() || std::chrono::steady_clock::now() > deadline) return;
    }
  }

 private:
  absl::StatusOr<Outcome> RunOne(Command& command, const Content& input,
                                 const Cancellation& cancellation) const {
    if (!files_.input.empty() || !files_.output.empty()) return RunWithFiles(input, cancellation);
    JUIZ_ASSIGN_OR_RETURN(const Fd sealed, SealText(input));
    command.descriptors = {sealed.get()};
    const Venue& venue = program_->venue();
    Spool output(venue.spool_folder, limits_.output_bytes);
    Excerpt errors;
    JUIZ_ASSIGN_OR_RETURN(const Captured run,
                          Capture(venue.sandbox, command, output, errors, cancellation));
    Outcome outcome = program_->Explain(run, errors, limits_);
    outcome.output = output.Take();
    return outcome;
  }

  absl::StatusOr<Outcome> RunWithFiles(const Content& input,
                                       const Cancellation& cancellation) const {
    Invocation invocation{.limits = limits_, .output_file = files_.output};
    (files_.input.empty() ? invocation.input : invocation.files[files_.input]) = {&input};
    JUIZ_ASSIGN_OR_RETURN(Finished finished, Invoke(*program_, invocation, cancellation));
    return std::move(finished.outcome);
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
