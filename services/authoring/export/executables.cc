#include "services/authoring/export/executables.h"

#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::exporting {
namespace {

// Juiz links programs in C and C++ statically, as a judge with no libraries in its sandbox needs.
absl::StatusOr<std::string> BuildExecutable(const Code& code, JuryRuns& runs) {
  std::string bytes;
  const auto build = [&](int64_t, const Cancellation& cancellation) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const CodeCompiler::Build built,
                          runs.judge().compiler().Compile(code, runs.judge().jury_limits(),
                                                          cancellation, {.is_jury_code = true}));
    if (built.program == nullptr) return absl::FailedPreconditionError("it does not compile");
    JUIZ_ASSIGN_OR_RETURN(bytes, ReadFile(built.program->entry().files / "solution"));
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(runs.EachInSlot(1, Priority::kLive, build));
  return bytes;
}

}  // namespace

absl::Status BuildExecutables(Writing& writing, JuryRuns& runs) {
  for (const auto& [path, code] : writing.executables) {
    runs.Report("building " + path, 0, 1);
    absl::StatusOr<std::string> bytes = BuildExecutable(code, runs);
    if (absl::IsCancelled(bytes.status())) return bytes.status();
    if (bytes.ok()) {
      writing.Add(path, *std::move(bytes), /*executable=*/true);
      writing.Note(path, " is built for Linux on the processor of the machine that exported it");
    } else {
      writing.Note("build ", path, " from its source, as a static executable; Juiz could not: ",
                   CauseOf(bytes.status()));
    }
  }
  return absl::OkStatus();
}

}  // namespace juiz::exporting
