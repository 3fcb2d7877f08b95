#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_COMPILER_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_COMPILER_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/base/cancellation.h"
#include "services/runner/program/build_cache.h"
#include "services/runner/program/program.h"
#include "services/runner/program/sources.h"

namespace juiz {

inline constexpr int64_t kMaxProgramBytes = 64 * kMiB;

struct Compilation {
  // Null on a compile error.
  std::shared_ptr<const Program> program;
  // What the compiler said, printable and bounded. If it was stopped, the first line says why.
  std::string log;
  // Whether an earlier or a simultaneous request did the compiling.
  bool cached = false;
  // How long the request took, with any self-test or preparation.
  absl::Duration time;
  // The toolchain's name and version.
  std::string toolchain;
};

struct CompileOptions {
  // The compiler gets this many times the language's time.
  int time_factor = 1;
  // As in Code.
  std::string dialect;
  Words flags;
  std::string entry_point;
  // Whether the program's crashes count only while its runtime passes the self-test.
  bool suspects_runtime = false;
};

// A Compiler compiles one language with one toolchain. Thread-safe. Its arguments must outlive it.
class Compiler : public std::enable_shared_from_this<Compiler> {
 public:
  // Gives a compiler whose self-test has passed, now or earlier with the same toolchain and
  // definition. FAILED_PRECONDITION says how the self-test failed.
  static absl::StatusOr<std::shared_ptr<Compiler>> Open(const RunContext& context,
                                                        const BuildCache& cache,
                                                        const Language& language,
                                                        const Toolchain& toolchain,
                                                        const Cancellation& cancellation);

  // The toolchain's name and version, found with no self-test. The errors are those of Open.
  static absl::StatusOr<std::string> AskVersion(const RunContext& context, const BuildCache& cache,
                                                const Language& language,
                                                const Toolchain& toolchain,
                                                const Cancellation& cancellation);

  Compiler(const RunContext& context, const BuildCache& cache, const Language& language,
           Toolchain toolchain, std::vector<CodeFile> preparation_files,
           std::vector<CodeFile> support_files);

  const std::string& version() const { return version_; }
  const Toolchain& toolchain() const { return toolchain_; }

  // Leaves `time` for the caller to set. A failure is a compile error only if it repeats, and the
  // toolchain can still build its self-test.
  absl::StatusOr<Compilation> Compile(const std::vector<CodeFile>& files,
                                      const Cancellation& cancellation,
                                      const CompileOptions& options = {});

  // Builds and runs the self-test anew, and gives that run. FAILED_PRECONDITION says how it failed.
  absl::StatusOr<Outcome> Retest(const Cancellation& cancellation);

 private:
  // Sets `passed_limit` if the sources or their compile pass a limit, which another try would too.
  absl::StatusOr<Compilation> CompileOnce(const std::vector<CodeFile>& files, bool rename_main,
                                          const CompileOptions& options,
                                          const Cancellation& cancellation, bool& passed_limit);
  absl::Status Broken(const std::string& log) const;
  absl::StatusOr<Build> SelfTest(const Cancellation& cancellation, Outcome* run = nullptr);
  absl::StatusOr<Build> BuildSelfTest(const Dialect& dialect, const Cancellation& cancellation);
  absl::StatusOr<Build> BuildProgram(const std::vector<CodeFile>& sources, const Dialect& dialect,
                                     const CompileOptions& options, Support support,
                                     const Cancellation& cancellation);
  Words FlagsFor(const Dialect& dialect) const;
  absl::StatusOr<Support> FindSupport(const Cancellation& cancellation) const;
  // The language's prepared files for these flags, or null if the sources do not need them.
  absl::StatusOr<std::shared_ptr<const CacheEntry>> Prepared(const std::vector<CodeFile>& sources,
                                                             const Words& flags,
                                                             const Cancellation& cancellation);

  const RunContext& context_;
  const BuildCache& cache_;
  const Language& language_;
  const Toolchain toolchain_;
  const std::vector<CodeFile> preparation_files_;
  const std::vector<CodeFile> support_files_;
  const std::string preparation_key_;
  const std::string support_key_;
  // A digest of everything that decides a compile's result, except the sources.
  const std::string recipe_key_;
  std::string version_;
  bool passed_self_test_ = false;

  absl::Mutex mutex_;
  // By key. They are kept pinned in the cache, because they cost more to build than other entries.
  std::map<std::string, std::shared_ptr<const CacheEntry>> prepared_ ABSL_GUARDED_BY(mutex_);
  absl::Time prepare_again_at_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_COMPILER_H_
