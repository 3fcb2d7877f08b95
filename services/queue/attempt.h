#ifndef JUIZ_SERVICES_QUEUE_ATTEMPT_H_
#define JUIZ_SERVICES_QUEUE_ATTEMPT_H_

#include <functional>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "services/library/library.h"
#include "services/queue/abilities.h"
#include "services/queue/stored_outputs.h"
#include "services/store/leases.h"

namespace juiz {

// An Attempt judges one claimed submission, and holds the results until they are stored. Only one
// thread may use it. Destroying it stops its runs.
class Attempt {
 public:
  enum class Ending {
    kNone,
    kVerdict,
    // The judge failed, and the submission is to have one more try.
    kFault,
    // This node cannot judge it now, which is no fault of the submission.
    kHandBack,
    // The node took more than it can judge soon, or is shutting down.
    kSurplus,
    // It is a rejudge whose problem is gone, so the verdict that it had stands.
    kDropped,
  };

  // `wake` is called, from any thread, when Advance has something to do. The references must
  // outlive the attempt.
  Attempt(Database& database, Judge& judge, Library& library, Abilities& abilities, Lease lease,
          absl::StatusOr<v1::CreateSubmissionRequest> request, const std::string& node,
          std::function<void()> wake);
  ~Attempt();

  const Lease& lease() const { return lease_; }
  const v1::Judgement& judgement() const { return judgement_; }
  Ending ending() const { return ending_; }
  // Why it ended with no verdict.
  const absl::Status& trouble() const { return trouble_; }
  // The time for which it has held slots, as far as that is known.
  absl::Duration work() const { return work_; }
  // The time since it began, or from then until it ended.
  absl::Duration duration() const;

  // Begins, or takes what the pipeline has found. It never waits.
  void Advance();

  // The node claimed it in the belief that it is quick, so it may be one too many.
  void PresumeQuick() { presumed_quick_ = true; }
  bool presumed_quick() const { return presumed_quick_; }
  void EndAsSurplus() { End(Ending::kSurplus); }

  // Says that this machine stood still for a while, so a program may have seemed to sleep.
  void NoteStall() { stalled_ = true; }

  // When there is next something to store.
  absl::Time due() const;
  // Says whether the lease still stood. It may be repeated until it is known to be committed, which
  // Stored then says.
  absl::StatusOr<bool> Store(Sql& sql) const;
  void Stored();

 private:
  struct Search;

  absl::Status Proceed();
  absl::Status Begin(const Library::Found& found);
  void Take(v1::EvaluateStarted&) {}
  void Take(v1::CompileResult& compile);
  void Take(TestResults& results);
  void Take(v1::Summary& summary);
  void Fail(const absl::Status& status);
  // Ends the attempt with no verdict, if the judge's failure deserves another.
  bool Forgive(const absl::Status& failure);
  void End(Ending ending);

  Database& database_;
  Judge& judge_;
  Library& library_;
  Abilities& abilities_;
  const Lease lease_;
  const absl::StatusOr<v1::CreateSubmissionRequest> request_;
  const std::function<void()> wake_;

  std::shared_ptr<Search> search_;
  std::shared_ptr<const LoadedProblem> loaded_;
  std::optional<StoredOutputs> outputs_;
  // These are the methods of the Evaluation or the OwnTestRun, once it has started.
  std::function<absl::StatusOr<std::optional<EvaluationEvent>>()> next_;
  std::function<void()> cancel_ = [] {};

  v1::Judgement judgement_;
  v1::ResultBatch results_;  // Not yet stored.
  size_t result_bytes_ = 0;
  bool has_news_ = true;
  bool presumed_quick_ = false;
  bool stalled_ = false;
  bool lacked_room_ = false;
  bool passed_wall_limit_ = false;
  absl::Duration work_;
  absl::Time begun_;
  absl::Time last_stored_;
  absl::Time ended_;
  Ending ending_ = Ending::kNone;
  absl::Status trouble_;
  AbilitySet jury_needs_;  // Set only if this node lacks one of them.
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_ATTEMPT_H_
