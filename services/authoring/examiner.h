#ifndef JUIZ_SERVICES_AUTHORING_EXAMINER_H_
#define JUIZ_SERVICES_AUTHORING_EXAMINER_H_

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/authoring/jury_runs.h"
#include "services/schema/parser.h"

namespace juiz {

// What came of one input. Its verdict is "invalid input" if a rule refused it, a judge error if the
// reference, the checker or a validator failed, and skipped for a timeout that may be noise.
struct Finding {
  v1::Verdict verdict() const { return result.verdict(); }
  bool blames_solution() const;

  v1::TestResult result;
  Content input;
  Content answer;
  Content output;
  // The settings of the group that admitted the input.
  std::shared_ptr<const TestSettings> settings;
  // False if the generator gave up, which it does only after many tries of its own.
  bool was_made = true;
};

// An Examiner holds the validators, the reference and the solution of a matchup, each compiled
// once, and takes inputs through them. Every method but Open and the accessors needs a slot.
// Thread-safe.
class Examiner {
 public:
  // Each step needs those before it.
  enum class Steps { kAdmit, kAnswer, kJudge };

  // Prepares the steps up to `last`. The errors are those of the Stress RPC. `loaded` must outlive
  // the examiner.
  static absl::StatusOr<std::unique_ptr<Examiner>> Open(const LoadedProblem& loaded,
                                                        const v1::Matchup& matchup, Steps last,
                                                        JuryRuns& runs, Priority priority);

  const v1::StressStarted& started() const { return started_; }
  // It is set if the solution is a source. Unless it is accepted, nothing may be judged.
  const std::optional<v1::CompileResult>& compile() const { return compile_; }

  // Holds the input that was `made` to every rule, and gives "accepted" if it is valid.
  Finding Admit(Outcome made, schema::Strictness strictness,
                const Cancellation& cancellation) const;

  // Admits the input by the rules for generated inputs, and then answers it.
  Finding AdmitAndAnswer(Outcome made, const Cancellation& cancellation) const;

  // Whether the plugin alone admits and answers, and so can take many inputs in one call.
  bool takes_batches() const { return strict_reference_ != nullptr; }

  // If it does, this admits and answers as many of `tests` as one call gets through. `take` gets
  // those that are answered or invalid, each with its place.
  void AdmitAndAnswerBatch(absl::Span<const Test> tests, const Cancellation& cancellation,
                           absl::FunctionRef<void(size_t, Finding&)> take) const;

  // Each of these does nothing unless the verdict so far is "accepted".
  void Answer(Finding& finding, const Cancellation& cancellation) const;
  // If "accepted" is `expected`, a timeout counts only when a second run passes the time limit by a
  // quarter. If a timeout is, only that run is made.
  void Judge(Finding& finding, v1::Verdict expected, const Cancellation& cancellation) const;

  // Turns a wrong answer into a judge error if the reference is one of the package's submissions,
  // and another accepted one differs from it and bears the solution out. It compiles those others.
  void AskOtherReferences(Finding& finding, const Cancellation& cancellation) const;

 private:
  Examiner(const LoadedProblem& loaded, const juiz::Judge& judge)
      : loaded_(loaded), judge_(judge) {}

  absl::Status Choose(const v1::Matchup& matchup, Steps last);
  absl::Status PrepareSolution(const Cancellation& cancellation);
  absl::Status PrepareReference(const Cancellation& cancellation);
  absl::Status PrepareRules(const Cancellation& cancellation);
  // Sets `pipeline` to null if the subject is a source that does not compile.
  absl::StatusOr<std::optional<v1::CompileResult>> Build(const PipelineSpec& spec,
                                                         std::unique_ptr<const Pipeline>& pipeline,
                                                         const Cancellation& cancellation) const;
  void BlameReference(const v1::TestResult& failure, Finding& finding) const;

  const LoadedProblem& loaded_;
  const juiz::Judge& judge_;
  v1::StressStarted started_;
  std::optional<v1::CompileResult> compile_;

  PipelineSpec solution_spec_;
  // The reference is the first of these that compiles or, if there is none, a solver.
  std::vector<Code> references_;
  // Those that come after the reference.
  absl::Span<const Code> other_references_;
  uint32_t reference_solver_ = 0;
  bool reference_is_given_ = false;

  std::vector<std::shared_ptr<const TestSettings>> groups_;
  // The rules of the schema and the plugin, by strictness. They are null if there is no schema.
  std::array<std::unique_ptr<const Pipeline>, 2> rules_;
  // Null if the package has no validators, or no checker.
  std::unique_ptr<const Pipeline> validators_;
  std::unique_ptr<const Pipeline> answer_checker_;
  std::unique_ptr<const Pipeline> reference_;
  // If the reference is a solver, this is the same one with the rules for generated inputs.
  std::unique_ptr<const Pipeline> strict_reference_;
  std::unique_ptr<const Pipeline> solution_;
  std::unique_ptr<const Pipeline> solution_with_margin_;
  // Past this, a reference from the package would itself be too slow.
  absl::Duration reference_time_ = absl::InfiniteDuration();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_EXAMINER_H_
