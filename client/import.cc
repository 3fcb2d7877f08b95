// `juiz import` and `juiz delete`.

#include <iostream>

#include "client/commands.h"
#include "client/json.h"
#include "client/package_sender.h"
#include "client/terminal.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"

namespace juiz::client {
namespace {

absl::Status AskForAnotherId(const absl::Status& refusal) {
  return absl::InvalidArgumentError(absl::StrCat(refusal.message(), "; choose another with --id"));
}

}  // namespace

absl::StatusOr<Exit> Import(Connection& connection, const Arguments& arguments) {
  const std::string id =
      arguments.problem.empty() ? PackageName(arguments.path) : arguments.problem;
  if (const absl::Status status = CheckProblemId(id); !status.ok()) return AskForAnotherId(status);
  const absl::StatusOr<Imported> imported = SendPackage(connection, arguments.path, id);
  if (absl::IsAlreadyExists(imported.status())) return AskForAnotherId(imported.status());
  JUIZ_RETURN_IF_ERROR(imported.status());

  if (arguments.json) {
    PrintJson(imported->problem);
    return Exit::kDone;
  }
  PrintFacts(imported->problem);
  std::cout << "\nimported " << id << ": sent " << imported->sent_files << " of "
            << Counted(imported->files, "file") << ", " << FormatBytes(imported->sent_bytes)
            << '\n';
  return Exit::kDone;
}

absl::StatusOr<Exit> Delete(Connection& connection, const Arguments& arguments) {
  JUIZ_RETURN_IF_ERROR(connection.DeleteProblem(Printable(arguments.problem)));
  return Exit::kDone;
}

}  // namespace juiz::client
