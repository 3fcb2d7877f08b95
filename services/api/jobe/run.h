#ifndef JUIZ_SERVICES_API_JOBE_RUN_H_
#define JUIZ_SERVICES_API_JOBE_RUN_H_

#include <string>

#include "services/api/jobe/file_cache.h"
#include "services/api/jobe/run_spec.h"
#include "services/judge/judge.h"

namespace juiz::jobe {

struct Result {
  enum Outcome {
    kCompileError = 11,
    kRuntimeError = 12,
    kTimeLimit = 13,
    kSuccess = 15,
    kOverload = 21
  };

  Outcome outcome = kSuccess;
  std::string compiler_messages;
  std::string output;
  std::string errors;
};

using Files = std::map<std::string, InputFile>;

// The source and the listed files. NOT_FOUND if the cache lacks one.
absl::StatusOr<Files> GatherFiles(const RunSpec& spec, const FileCache& cache,
                                  const std::string& caller);

// Compiles and runs. It needs a slot. An error is the judge's own, or CANCELLED.
absl::StatusOr<Result> Run(const Judge& judge, const RunSpec& spec, Files files,
                           const Cancellation& cancellation);

}  // namespace juiz::jobe

#endif  // JUIZ_SERVICES_API_JOBE_RUN_H_
