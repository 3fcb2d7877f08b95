#ifndef JUIZ_SERVICES_AUTHORING_GENERATOR_PROGRAM_H_
#define JUIZ_SERVICES_AUTHORING_GENERATOR_PROGRAM_H_

#include <cstdint>
#include <memory>
#include <string>

#include "services/authoring/jury_runs.h"

namespace juiz {

// A GeneratorProgram is a caller's own program that prints an input, given a seed and a size as its
// arguments. Thread-safe.
class GeneratorProgram {
 public:
  // Compiles it. FAILED_PRECONDITION holds the compiler's log.
  static absl::StatusOr<GeneratorProgram> Open(const v1::Source& source, JuryRuns& runs,
                                               Priority priority);

  // It needs a slot. If the program fails, that is a judge error.
  Outcome Make(uint64_t seed, int size, const Cancellation& cancellation) const;

 private:
  GeneratorProgram() = default;

  // For messages.
  std::string role_;
  std::shared_ptr<const Program> program_;
  Limits limits_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_GENERATOR_PROGRAM_H_
