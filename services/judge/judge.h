#ifndef JUIZ_SERVICES_JUDGE_JUDGE_H_
#define JUIZ_SERVICES_JUDGE_JUDGE_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "services/base/future.h"
#include "services/judge/code_compiler.h"
#include "services/judge/evaluation.h"
#include "services/judge/requests.h"
#include "services/judge/scheduler.h"

namespace juiz {

// A Judge compiles, runs and evaluates programs in a fixed number of slots. It knows no transport,
// and stores nothing but its compile cache. Thread-safe.
class Judge {
 public:
  struct Options {
    std::filesystem::path data_folder;
    // No program sees these, nor the data folder.
    std::vector<std::filesystem::path> hidden_folders;
    int slots = 1;
    // The most slots that one caller may hold at once, or zero for all of them.
    int caller_slots = 0;
    CodeCompiler::Options compiler;
    // These are for each run of a checker, an interactor, a validator, a generator or a script.
    // ICPC packages count on this much.
    Limits jury_limits = {
        .time = absl::Seconds(60), .memory_bytes = 2 * kGiB, .output_bytes = kGiB};
  };

  static absl::StatusOr<std::unique_ptr<Judge>> Open(const Options& options);

  // Starts an evaluation, and does not wait for it. `on_progress` is as in Evaluation::Options. An
  // unknown language is INVALID_ARGUMENT, and one that is not installed ends the evaluation with
  // FAILED_PRECONDITION. Here and in Run, the slot time counts against `caller`.
  absl::StatusOr<std::shared_ptr<Evaluation>> Evaluate(EvaluationRequest request,
                                                       std::function<void()> on_progress,
                                                       const std::string& caller = "");

  // Compiles and runs in a slot, and calls `done`. Its errors are as above, or CANCELLED.
  // `cancellation`, and the problem of the request if it has one, must live until then.
  void Run(RunRequest request, const Cancellation& cancellation,
           std::function<void(absl::StatusOr<RunResult>)> done, Priority priority = Priority::kLive,
           const std::string& caller = "");

  // Does `job` in a slot, and gives its result. The judge must have slots, and the caller none.
  template <typename Job>
  auto InSlot(const std::string& caller, Job job) {
    return Ask<decltype(job())>([&](const auto& reply) {
             scheduler_.Post([&job, reply] { reply(job()); }, Priority::kLive, caller);
           })
        .get();
  }

  // It tests the languages on all the slots at once, which can take many seconds.
  void GetCapabilities(const v1::GetCapabilitiesRequest& request,
                       std::function<void(absl::StatusOr<v1::GetCapabilitiesResponse>)> done);

  // The problem's limits for the language of `code`.
  Limits LimitsFor(const Problem& problem, const Code& code) const;

  // As CodeCompiler has them.
  absl::StatusOr<std::string> NameLanguage(const Code& code) const {
    return compiler_->NameLanguage(code);
  }
  std::vector<std::string> UsableLanguages() { return compiler_->UsableLanguages(scheduler_); }

  // FAILED_PRECONDITION on a server with no slots, which runs nothing.
  absl::Status CheckHasSlots() const;
  // The same, and also on a host that cannot confine programs or execute them.
  absl::Status CheckCanRunPrograms() const;
  int slots() const { return scheduler_.slots(); }
  int busy_slots() const { return scheduler_.busy_slots(); }
  Scheduler& scheduler() { return scheduler_; }

  const CodeCompiler& compiler() const { return *compiler_; }
  const LanguageRegistry& languages() const { return compiler_->languages(); }
  // Null if this host cannot confine programs.
  Sandbox* sandbox() const { return compiler_->sandbox(); }
  // Where large inputs and outputs wait.
  const std::filesystem::path& spool_folder() const { return spool_folder_; }
  const Limits& jury_limits() const { return jury_limits_; }

 private:
  Judge(const Options& options, std::filesystem::path spool_folder,
        std::unique_ptr<CodeCompiler> compiler);

  const std::filesystem::path spool_folder_;
  const std::unique_ptr<CodeCompiler> compiler_;
  const Limits jury_limits_;
  // It is last, so that its jobs end before what they use.
  Scheduler scheduler_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_JUDGE_H_
