#include "client/commands/export.h"

#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "client/report/terminal.h"
#include "client/transfer/package_writer.h"
#include "client/transfer/packages.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/naming.h"

namespace juiz::client {
namespace {

// The ICPC format allows only small letters and digits in the name of a problem's folder.
std::string NewFolderName(const std::string& package, std::set<std::string>& taken) {
  std::string stem = absl::AsciiStrToLower(package);
  std::erase_if(stem, [](char c) { return !absl::ascii_isalnum(c); });
  if (stem.empty()) stem = "problem";
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = absl::StrCat(stem, number);
  return name;
}

absl::StatusOr<std::string> NameOnServer(Connection& connection, const ContestProblem& problem,
                                         ProgressLine& progress) {
  if (!problem.open) return problem.name;
  JUIZ_ASSIGN_OR_RETURN(const FileTree tree, problem.open());
  JUIZ_ASSIGN_OR_RETURN(const Imported imported,
                        SendTree(connection, tree, problem.name, "", progress));
  progress.Clear();
  for (const std::string& notice : imported.problem.notices())
    Warn(absl::StrCat(Printable(problem.name), ": ", Printable(notice)));
  return "@" + imported.problem.version();
}

absl::Status ExportOne(const Session& session, const ExportArguments& arguments,
                       const ContestProblem& problem, const std::string& folder,
                       PackageWriter& writer) {
  using ExportRequest = v1::ExportProblemRequest;
  ProgressLine progress(ProgressLine::Fallback::kLog);
  ExportRequest request;
  ExportRequest::Format format = ExportRequest::FORMAT_UNSPECIFIED;
  ExportRequest::Format_Parse(
      "FORMAT_" + absl::StrReplaceAll(absl::AsciiStrToUpper(arguments.format), {{"-", "_"}}),
      &format);
  request.set_format(format);
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_problem(),
                        NameOnServer(session.connection, problem, progress));
  std::vector<std::string> notices;
  std::set<std::string> files;
  const auto read = [&](const v1::ExportProblemResponse& response) {
    if (response.has_progress()) progress.Show(Printable(response.progress()));
    if (response.has_notice()) notices.push_back(response.notice());
    if (!response.has_piece()) return absl::OkStatus();
    files.insert(response.piece().path());
    return writer.Add(folder, response.piece());
  };
  JUIZ_RETURN_IF_ERROR(session.connection.ExportProblem(request, read));
  progress.Clear();

  if (session.json) {
    const auto print = [](const char* key, const std::string& text) {
      std::cout << nlohmann::json{{key, Printable(text)}} << '\n';
    };
    const std::string prefix = folder.empty() ? "" : folder + ": ";
    for (const std::string& notice : notices) print("notice", prefix + notice);
    for (const std::string& file : files) print("file", std::filesystem::path(folder) / file);
    std::cout << std::flush;
    return absl::OkStatus();
  }
  std::cout << Printable(folder.empty() ? arguments.out : folder) << ": " << files.size()
            << " files\n";
  for (const std::string& notice : notices) std::cout << "    " << Printable(notice) << '\n';
  std::cout << std::flush;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Exit> Export(const Session& session, const ExportArguments& arguments) {
  if (IsArchiveName(arguments.out) && !absl::EndsWithIgnoreCase(arguments.out, ".zip")) {
    return absl::InvalidArgumentError("--out: the only archive that Juiz writes is a .zip");
  }
  std::vector<ContestProblem> problems = {{.name = arguments.problem}};
  if (IsPath(arguments.problem)) {
    JUIZ_ASSIGN_OR_RETURN(problems, ListContest(arguments.problem));
  }
  JUIZ_ASSIGN_OR_RETURN(PackageWriter writer, PackageWriter::Create(arguments.out));
  // Archives often wrap one package in a folder, and the other judges expect it at the top.
  const bool in_contest = problems.size() > 1;
  std::set<std::string> folders;
  size_t written = 0;
  Exit exit = Exit::kDone;
  for (const ContestProblem& problem : problems) {
    const std::string folder = in_contest ? NewFolderName(problem.name, folders) : "";
    absl::Status status = ExportOne(session, arguments, problem, folder, writer);
    if (status.ok()) {
      ++written;
      continue;
    }
    // One problem that cannot be exported does not hold up the rest of a contest.
    if (!in_contest || !(absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status))) {
      return status;
    }
    writer.Discard(folder);
    Warn(absl::StrCat(Printable(problem.path), " is left out: ", PrintableLines(status.message())));
    exit = std::max(exit, ExitFor(status));
  }
  if (written > 0) JUIZ_RETURN_IF_ERROR(writer.Finish());
  if (!session.json && in_contest) {
    std::cout << written << " of " << problems.size() << " problems exported\n";
  }
  return exit;
}

}  // namespace juiz::client
