// Compiling a submission as a DOMjudge server says.

#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_COMPILE_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_COMPILE_H_

#include <string>
#include <vector>

#include "services/judge/command_runner.h"
#include "services/runner/program/build_cache.h"
#include "services/workers/domjudge/task.h"

namespace juiz::domjudge {

// Each of these needs a slot.

// It sees the toolchains of the languages whose extensions the task lists.
absl::StatusOr<CommandRunner> OpenRunner(const Judge& judge, const Task& task,
                                         const Cancellation& cancellation);

// Runs the compile script. The result's files are the program's folder. Its log is JSON, with
// `succeeded`, `output`, `metadata` and `entry_point`.
absl::StatusOr<Build> Compile(const CommandRunner& runner, const Program& script, const Task& task,
                              const std::vector<CodeFile>& sources,
                              const Cancellation& cancellation);

// What one of the server's commands for a toolchain's version prints.
std::string AskVersion(const CommandRunner& runner, const Task& task, const std::string& command,
                       const Cancellation& cancellation);

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_COMPILE_H_
