// What happens to a test in a slot: its input is made ready, the runner runs, the output is
// checked.

#ifndef JUIZ_SERVICES_JUDGE_PIPELINE_H_
#define JUIZ_SERVICES_JUDGE_PIPELINE_H_

#include <functional>
#include <memory>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "juiz/v1/result.pb.h"
#include "services/problem/problem.h"
#include "services/runner/runner.h"

namespace juiz {

// A test whose input and answer are at hand.
struct Trial {
  const Test& test;
  const Content& input;
  // Null if there is none.
  const Content* answer;
  const TestSettings& settings;
  const Cancellation& cancellation;
};

// Thread-safe once set up.
struct Pipeline {
  // Takes the result, less what names the test, and the output of a run that ended well.
  using Report = absl::FunctionRef<void(v1::TestResult&, Content&)>;

  // The most tests that are worth giving to one call of Run.
  size_t batch_size() const { return runner ? runner->batch_size() : 1; }

  // Judges some of the first tests, at least one, and reports each in order.
  void Run(absl::Span<const Test> tests, const Cancellation& cancellation, Report report) const;

  std::unique_ptr<Runner> runner;
  // If set, it takes the runner's place: for runs that need more of a test than its input, and give
  // a verdict themselves. If that is "unchecked", the output that it sets is checked.
  std::function<v1::TestResult(const Trial&, Content& output)> conduct;
  // If set, it sees each input first, so that a solution is never blamed for a faulty test.
  std::unique_ptr<Runner> validator;
  // If set, it answers the tests that have no answer.
  std::unique_ptr<Runner> reference;
  // Makes the input of a test that has a recipe.
  std::function<Outcome(const Recipe&, const Cancellation&)> generate;
  // If set, it takes the comparison's place.
  std::function<v1::TestResult(const Trial&, const Content& output)> check;
  // For the tests that have none of their own. Null means the defaults.
  const TestSettings* settings = nullptr;
  // If false, a run that ends well is accepted.
  bool compare = true;
  // If set, nothing can be judged, and this is every test's result.
  std::optional<v1::TestResult> failure;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_PIPELINE_H_
