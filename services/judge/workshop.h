#ifndef JUIZ_SERVICES_JUDGE_WORKSHOP_H_
#define JUIZ_SERVICES_JUDGE_WORKSHOP_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/problem/limits.h"
#include "services/runner/runner.h"

namespace juiz {

class Languages;
class Sandbox;

// Where a contestant's source becomes a runner: the sandbox and the languages, or the reason why
// this host has none. Thread-safe.
class Workshop {
 public:
  struct Options {
    // The operator's additions to the languages, if any.
    std::filesystem::path languages_file;
    int64_t cache_bytes = 2 * kGiB;
    bool use_cgroups = true;
  };

  struct Build {
    v1::CompileResult result;
    // Null unless the result is accepted.
    std::unique_ptr<Runner> runner;
  };

  // A host that cannot confine programs is no error here: every source is refused instead. No
  // program sees the `hidden` folders.
  static absl::StatusOr<std::unique_ptr<Workshop>> Open(const Options& options,
                                                        std::vector<std::filesystem::path> hidden,
                                                        const std::filesystem::path& cache_folder,
                                                        const std::filesystem::path& spool_folder);
  ~Workshop();

  // Null if this host cannot confine programs.
  Sandbox* sandbox() const { return sandbox_.ok() ? sandbox_->get() : nullptr; }

  // Refuses what can be refused with no work.
  absl::Status Check(const v1::Source& source) const;

  // These need a slot. `source` has passed Check; an error means that its language is unavailable.
  absl::StatusOr<Build> Compile(const v1::Source& source, const Limits& limits,
                                const Cancellation& cancellation) const;
  v1::GetCapabilitiesResponse Survey() const;

 private:
  Workshop();

  absl::StatusOr<std::unique_ptr<Sandbox>> sandbox_;
  absl::Status unusable_cache_;
  std::unique_ptr<Languages> languages_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_WORKSHOP_H_
