#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_NAMED_PIPE_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_NAMED_PIPE_H_

#include <filesystem>
#include <utility>

#include "absl/status/statusor.h"
#include "services/base/fd.h"

namespace juiz {

// A NamedPipe is a FIFO that two sandboxed programs share. Either may read it and either may write
// it, so the judge cannot hold its ends as it does those of other pipes.
class NamedPipe {
 public:
  // The file stays until its folder is removed.
  static absl::StatusOr<NamedPipe> Create(const std::filesystem::path& path);

  // Call it often once one of the two has ended. The other then never waits for the pipe: opening
  // it succeeds, what is left in it can still be read, and what it writes is dropped.
  void ServeSurvivor();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit NamedPipe(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
  Fd read_end_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_NAMED_PIPE_H_
