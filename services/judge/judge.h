// The judge as its doors see it: it turns a request into an evaluation. It knows no transport.

#ifndef JUIZ_SERVICES_JUDGE_JUDGE_H_
#define JUIZ_SERVICES_JUDGE_JUDGE_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/judge/catalog.h"
#include "services/judge/evaluation.h"
#include "services/judge/scheduler.h"
#include "services/judge/workshop.h"

namespace juiz {

// Without statement or descriptors.
v1::Problem Describe(const LoadedProblem& loaded);

// Thread-safe. No method blocks: work goes to a slot, and callbacks come from there.
class Judge {
 public:
  struct Options {
    std::filesystem::path data_folder;
    std::vector<std::filesystem::path> plugin_folders;
    int slots = 1;
    Workshop::Options workshop;
  };

  // Returns once the problems are loaded.
  static absl::StatusOr<std::unique_ptr<Judge>> Open(const Options& options);

  Catalog& catalog() { return catalog_; }
  // Where large inputs and outputs wait.
  const std::filesystem::path& spool_folder() const { return spool_folder_; }

  // `on_progress` is the evaluation's. The errors are those of the RPCs of the same names.
  absl::StatusOr<std::shared_ptr<Evaluation>> Evaluate(const v1::EvaluateStart& start,
                                                       std::function<void()> on_progress);
  absl::StatusOr<std::shared_ptr<Evaluation>> Validate(const v1::ValidateStart& start,
                                                       std::function<void()> on_progress);

  // Runs the reference solver from one serialized message to another. `cancellation` must live
  // until `done` is called.
  void SolveTyped(std::shared_ptr<const LoadedProblem> loaded, std::string input,
                  const Cancellation& cancellation, std::function<void(Outcome)> done);

  void GetCapabilities(std::function<void(v1::GetCapabilitiesResponse)> done);

 private:
  Judge(const Options& options, std::filesystem::path spool_folder,
        std::unique_ptr<Workshop> workshop);

  std::unique_ptr<Pipeline> NewPipeline(const std::shared_ptr<const Plugin>& plugin) const;
  absl::Status PlanSolver(const v1::EvaluateStart& start, const LoadedProblem& loaded,
                          const Limits& limits, Evaluation::Options& options) const;
  absl::Status PlanSource(const v1::Source& source, const LoadedProblem& loaded,
                          const Limits& limits, Evaluation::Options& options) const;
  absl::StatusOr<std::shared_ptr<Evaluation>> Start(
      const std::shared_ptr<const LoadedProblem>& loaded, bool own_tests,
      Evaluation::Options options);

  const std::filesystem::path spool_folder_;
  const std::unique_ptr<Workshop> workshop_;
  Catalog catalog_;
  Scheduler scheduler_;  // Last, so that its jobs end before what they use.
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_JUDGE_H_
