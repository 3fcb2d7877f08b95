#include "client/commands/import.h"

#include <iostream>

#include "client/report/json.h"
#include "client/report/terminal.h"
#include "client/transfer/package_sender.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"

namespace juiz::client {
namespace {

absl::Status AskForAnotherId(const absl::Status& refusal) {
  return absl::InvalidArgumentError(absl::StrCat(refusal.message(), "; choose another with --id"));
}

}  // namespace

absl::StatusOr<Exit> Import(const Session& session, const ImportArguments& arguments) {
  const std::string id = arguments.id.empty() ? PackageName(arguments.path) : arguments.id;
  if (const absl::Status status = CheckProblemId(id); !status.ok()) return AskForAnotherId(status);
  const absl::StatusOr<Imported> imported = SendPackage(session.connection, arguments.path, id);
  if (absl::IsAlreadyExists(imported.status())) return AskForAnotherId(imported.status());
  JUIZ_RETURN_IF_ERROR(imported.status());

  if (session.json) {
    PrintJson(imported->problem);
    return Exit::kDone;
  }
  PrintFacts(imported->problem);
  std::cout << "\nimported " << id << ": sent " << imported->sent_files << " of "
            << Counted(imported->files, "file") << ", " << FormatBytes(imported->sent_bytes)
            << '\n';
  return Exit::kDone;
}

absl::StatusOr<Exit> Delete(const Session& session, const DeleteArguments& arguments) {
  JUIZ_RETURN_IF_ERROR(session.connection.DeleteProblem(Printable(arguments.id)));
  return Exit::kDone;
}

}  // namespace juiz::client
