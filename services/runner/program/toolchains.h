// The toolchains that a host has for the languages, and compiling with them.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAINS_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAINS_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/base/cancellation.h"
#include "services/language/registry.h"
#include "services/runner/program/compiler.h"

namespace juiz {

struct LanguageStatus {
  std::string id;
  std::string name;
  std::vector<std::string> extensions;
  bool available = false;
  // The toolchain's name and version, if it is available.
  std::string version;
  // Otherwise why not, with the package to install.
  std::string reason;
  Allowances allowances;
  std::filesystem::path tool;
  // Only Retest sets these. The time is the CPU time of the self-test's run.
  absl::Duration start_time;
  std::string notice;
};

// Thread-safe. It must outlive the programs that it compiles. A toolchain that is installed,
// upgraded or removed while it lives is noticed on the language's next use.
class Toolchains {
 public:
  struct Options {
    // Must outlive the Toolchains.
    Sandbox& sandbox;
    // Several servers may share it. It is made on first use.
    std::filesystem::path cache_folder;
    // Where long outputs are kept. It must exist.
    std::filesystem::path spool_folder;
    int64_t cache_bytes = 2 * kGiB;
    InterpreterOptions interpreters;
  };

  // `languages` must outlive this. A toolchain is found and tested when its language is first used.
  Toolchains(const LanguageRegistry& languages, const Options& options)
      : context_{options.sandbox, options.spool_folder, options.interpreters},
        cache_(options.cache_folder, options.cache_bytes),
        languages_(languages) {}

  struct Usable {
    std::vector<std::string> ids;
    std::set<const Language*> to_retest;
  };
  // The languages that are installed and have not failed their self-test, and those whose failure
  // is old. It runs nothing.
  Usable FindUsable();

  // The calls below block, and the caller must hold a slot.
  //
  // Runs the self-test unless the cache holds it, which can take many seconds.
  LanguageStatus Test(const Language& language);
  // The same, but an earlier pass does not count, since the toolchain may have lost a part.
  LanguageStatus Retest(const Language& language);
  // The same as Test, but a toolchain that has never been tested passes, with no version.
  LanguageStatus Locate(const Language& language);
  // The version of the first toolchain that has not failed its self-test, or "". It runs no test.
  std::string Version(const Language& language);

  // The toolchain that Compile uses. The errors are the same.
  absl::StatusOr<Toolchain> Find(const Language& language, const Cancellation& cancellation);

  // `language` comes from the registry, and the first file is the main one. FAILED_PRECONDITION
  // means that the language is unavailable. Any other error is CANCELLED or INTERNAL.
  absl::StatusOr<Compilation> Compile(const Language& language, const std::vector<CodeFile>& files,
                                      const Cancellation& cancellation,
                                      const CompileOptions& options = {});

 private:
  // A compiler that passed its self-test, or why it failed and when to test it again.
  struct SelfTestResult {
    absl::StatusOr<std::shared_ptr<Compiler>> compiler;
    absl::Time expiry;
  };

  absl::StatusOr<std::shared_ptr<Compiler>> FindCompiler(const Language& language,
                                                         const Cancellation& cancellation);
  absl::StatusOr<std::shared_ptr<Compiler>> OpenCompiler(const Language& language,
                                                         const Toolchain& toolchain,
                                                         const Cancellation& cancellation);

  const RunContext context_;
  const BuildCache cache_;
  const LanguageRegistry& languages_;
  absl::Mutex mutex_;
  // By language id and toolchain identity.
  std::map<std::pair<std::string, std::string>, SelfTestResult> self_tests_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_TOOLCHAINS_H_
