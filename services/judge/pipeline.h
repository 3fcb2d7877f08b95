// What happens to a test in a slot: its input is made ready, the runner runs, the output is
// checked.

#ifndef JUIZ_SERVICES_JUDGE_PIPELINE_H_
#define JUIZ_SERVICES_JUDGE_PIPELINE_H_

#include <functional>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "juiz/v1/result.pb.h"
#include "services/problem/problem.h"
#include "services/runner/runner.h"

namespace juiz {

// Thread-safe once set up.
struct Pipeline {
  // Takes the result, less what names the test, and the output of a run that ended well.
  using Report = absl::FunctionRef<void(v1::TestResult&, Content&)>;

  // Judges some of the first tests, at least one, and reports each in order.
  void Run(absl::Span<const Test> tests, const Cancellation& cancellation, Report report) const;

  std::unique_ptr<Runner> runner;
  // If set, it sees each input first, so that a solution is never blamed for a faulty test.
  std::unique_ptr<Runner> validator;
  // If set, it answers the tests that have no answer.
  std::unique_ptr<Runner> reference;
  // Makes the input of a test that has a recipe.
  std::function<Outcome(const Recipe&, const Cancellation&)> generate;
  // If false, a run that ends well is accepted.
  bool compare = true;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_PIPELINE_H_
