#ifndef JUIZ_SERVICES_JUDGE_CODE_COMPILER_H_
#define JUIZ_SERVICES_JUDGE_CODE_COMPILER_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/judge.pb.h"
#include "services/base/cancellation.h"
#include "services/language/registry.h"
#include "services/problem/problem.h"
#include "services/sandbox/types.h"

namespace juiz {

class Toolchains;
class Program;
class Sandbox;
class Scheduler;

// A CodeCompiler turns submissions and jury code into programs. It owns the languages and, on a
// host that can run programs, the sandbox and the toolchains. Thread-safe.
class CodeCompiler {
 public:
  struct Options {
    // The operator's additions to the languages, if any.
    std::filesystem::path languages_file;
    int64_t cache_bytes = 2 * kGiB;
    bool use_cgroups = true;
    SandboxMode sandbox = SandboxMode::kNamespaces;
    // Whether Landlock may take the place of namespaces that the host refuses.
    bool may_fall_back = true;
    // Whether runs may be forked from a started interpreter, and the modules that it also loads.
    bool starts_interpreters = true;
    Words modules;
  };

  // What a compile takes besides the code.
  struct Extras {
    // If set, the code is compiled with this problem's included files. If the problem needs a
    // grader and has none for the language, that is a compile error.
    const Problem* problem = nullptr;
    // These are only put beside the sources.
    std::vector<CodeFile> companions;
    // Jury code gets more time to compile.
    bool is_jury_code = false;
  };

  struct Build {
    v1::CompileResult result;
    // Null unless the result is accepted.
    std::shared_ptr<const Program> program;
  };

  // A host that cannot confine programs is no error here: every source is refused instead. No
  // program sees the `hidden` folders.
  static absl::StatusOr<std::unique_ptr<CodeCompiler>> Open(
      const Options& options, std::vector<std::filesystem::path> hidden,
      const std::filesystem::path& cache_folder, const std::filesystem::path& spool_folder);
  ~CodeCompiler();

  // Null if this host cannot confine programs.
  Sandbox* sandbox() const { return sandbox_.get(); }
  const LanguageRegistry& languages() const { return languages_; }
  // FAILED_PRECONDITION says why this host can run no program.
  const absl::StatusOr<std::unique_ptr<Toolchains>>& toolchains() const { return toolchains_; }

  // The code that a request holds. RESOURCE_EXHAUSTED if it is too large.
  static absl::StatusOr<Code> Admit(const v1::Source& source);

  // The id of the code's language, which need not be installed. It fails on a host that can run
  // no program.
  absl::StatusOr<std::string> LanguageOf(const Code& code) const;

  // The same, on any host.
  absl::StatusOr<std::string> NameLanguage(const Code& code) const;

  // The ids of the languages that are installed and have not failed their self-test. It runs
  // nothing: those that failed long ago are tested again on `scheduler`.
  std::vector<std::string> UsableLanguages(Scheduler& scheduler) const;

  // It needs a slot. The result shows `limits` with the language's allowances. An error means that
  // the language is unknown (INVALID_ARGUMENT) or unavailable (FAILED_PRECONDITION).
  absl::StatusOr<Build> Compile(const Code& code, const Limits& limits,
                                const Cancellation& cancellation, const Extras& extras) const;

 private:
  explicit CodeCompiler(LanguageRegistry languages);

  absl::StatusOr<const Language*> Choose(const Code& code) const;

  const LanguageRegistry languages_;
  std::unique_ptr<Sandbox> sandbox_;
  absl::StatusOr<std::unique_ptr<Toolchains>> toolchains_;
  // How many self-tests are posted or running.
  mutable std::atomic<int> retests_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CODE_COMPILER_H_
