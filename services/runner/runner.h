#ifndef JUIZ_SERVICES_RUNNER_RUNNER_H_
#define JUIZ_SERVICES_RUNNER_RUNNER_H_

#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "services/base/cancellation.h"
#include "services/runner/outcome.h"

namespace juiz {

// A Runner is a plugin's solver or validator that is ready to run. It
// turns inputs into outputs, and leaves it to the judge whether they are right. Thread-safe.
class Runner {
 public:
  virtual ~Runner() = default;

  // The most inputs that are worth giving to one call of Run.
  virtual size_t batch_size() const = 0;

  // Runs the inputs in order, and calls `report` with each outcome. It may stop early, after at
  // least one, so as not to keep the slot for long. Once cancelled it returns soon, and what it
  // reports then means nothing.
  virtual void Run(absl::Span<const Content* const> inputs, const Cancellation& cancellation,
                   absl::FunctionRef<void(Outcome&)> report) const = 0;

  Outcome RunOne(const Content& input, const Cancellation& cancellation) const {
    Outcome result;
    Run({&input}, cancellation, [&](Outcome& outcome) { result = std::move(outcome); });
    return result;
  }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_RUNNER_H_
