// A source, compiled: a solution, a checker or an interactor.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_H_

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "services/base/limits.h"
#include "services/language/language.h"
#include "services/runner/program/build_cache.h"
#include "services/runner/program/process_group.h"
#include "services/runner/program/toolchain.h"
#include "services/runner/runner.h"
#include "services/sandbox/sandbox.h"

namespace juiz {

// For the languages that can fork their runs from a started interpreter.
struct InterpreterOptions {
  bool enabled = true;
  // What it loads besides the language's own choice.
  Words modules;
};

// Where and how programs run, and where their long outputs go.
struct RunContext {
  Sandbox& sandbox;
  std::filesystem::path spool_folder;
  InterpreterOptions interpreters;
};

// What a language's commands have besides the toolchain.
struct Support {
  // Adds the mounts, and the interpreter.
  void AddTo(Command& command) const {
    for (const auto& [name, entry] : entries)
      command.mounts.push_back({entry->files, MountPoint(name)});
    command.interpreter = interpreter;
  }

  // By the name in their placeholder: "support" or "prepared".
  std::map<std::string, std::shared_ptr<const CacheEntry>> entries;
  std::optional<Interpreter> interpreter;
};

// Fails if the toolchain can no longer run a program that is known to be right.
using RuntimeCheck = std::function<absl::Status(const Cancellation&)>;

// Thread-safe. Its files stay in the cache while it lives. The Toolchains that compiled it must
// outlive it.
class Program {
 public:
  Program(const RunContext& context, const Language& language, Dialect dialect, Toolchain toolchain,
          Support support, std::shared_ptr<const CacheEntry> entry, std::string main,
          std::vector<CollectedFile> data, RuntimeCheck check)
      : context_(context),
        language_(language),
        dialect_(std::move(dialect)),
        toolchain_(std::move(toolchain)),
        support_(std::move(support)),
        entry_(std::move(entry)),
        main_(std::move(main)),
        data_(std::move(data)),
        check_(std::move(check)) {}

  const RunContext& context() const { return context_; }
  const Language& language() const { return language_; }
  const CacheEntry& entry() const { return *entry_; }

  // The limits that a run really has: a problem's, with the language's allowances.
  Limits Allowed(const Limits& limits) const { return language_.allowances.AddTo(limits); }

  // Runs the program under Allowed(limits). The caller adds descriptors, and may add arguments,
  // files and names to collect. `harness` may be null.
  Command MakeCommand(const Limits& limits, const Harness* harness = nullptr) const;

  // How a run of MakeCommand(limits) ended, given its standard error, what it wrote to descriptor
  // 3, and the wall time that it had. The output and the files are left empty.
  Outcome Explain(const MemberReport& run, Excerpt errors, const Excerpt& events,
                  const Limits& limits, absl::Duration wall_limit) const;

  // DATA_LOSS if a file that the language's commands need has changed or gone.
  absl::Status CheckSupport() const;
  // Call it after a crash. An error means that the runtime is at fault, not the program.
  absl::Status CheckRuntime(const Cancellation& cancellation) const;

 private:
  bool is_native() const { return language_.run.front().starts_with("{program}"); }

  const RunContext& context_;
  const Language& language_;
  const Dialect dialect_;
  const Toolchain toolchain_;
  const Support support_;
  const std::shared_ptr<const CacheEntry> entry_;
  const std::string main_;
  // What each run finds in its working folder.
  const std::vector<CollectedFile> data_;
  const RuntimeCheck check_;
  // In nanoseconds of SteadyNow.
  mutable std::atomic<int64_t> trusted_until_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_PROGRAM_H_
