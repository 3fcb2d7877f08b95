#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>

#include "absl/strings/match.h"
#include "client/commands/commands.h"
#include "client/report/evaluation_report.h"
#include "client/report/json.h"
#include "client/report/terminal.h"
#include "client/transfer/input_file.h"
#include "client/transfer/packages.h"
#include "services/base/api_limits.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/naming.h"
#include "services/testset/test_list.h"

namespace juiz::client {
namespace {

namespace fs = std::filesystem;

// The message that begins each call, and holds no input.
absl::StatusOr<v1::SolveRequest> FirstRequest(const Session& session,
                                              const SolveArguments& arguments) {
  v1::SolveRequest request;
  if (!arguments.source.paths.empty()) {
    JUIZ_ASSIGN_OR_RETURN(*request.mutable_source(), ReadSource(arguments.source));
  }
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_problem(),
                        ResolveProblem(session.connection, arguments.problem));
  request.set_solver(Printable(arguments.solver));
  *request.mutable_limits() = arguments.limits;
  return request;
}

// Gives `take` the pieces of the answer, and returns the result.
absl::StatusOr<v1::TestResult> SolveOne(const Session& session, v1::SolveRequest request,
                                        InputFile& input,
                                        absl::FunctionRef<absl::Status(absl::string_view)> take) {
  const auto write = [&](Send<v1::SolveRequest> send, const Cancellation& cancellation) {
    // The first message goes alone, so a wrong id is refused before anything is typed.
    while (send(request) && !input.ended()) {
      request.Clear();
      JUIZ_RETURN_IF_ERROR(input.Read(*request.mutable_input(), cancellation));
    }
    return absl::OkStatus();
  };
  v1::TestResult result;
  result.set_verdict(v1::VERDICT_JUDGE_ERROR);
  JUIZ_RETURN_IF_ERROR(session.connection.Solve(write, [&](const v1::SolveResponse& response) {
    if (response.has_result()) result = response.result();
    return take(response.output());
  }));
  return result;
}

void ReportAnswer(const Session& session, const std::string& path, v1::TestResult& result) {
  if (session.json) {
    result.set_name(path);
    PrintJson(result);
  } else if (result.verdict() != v1::VERDICT_UNCHECKED) {
    std::cerr << "juiz: " << (path == "-" ? "" : Printable(path) + ": ")
              << VerdictName(result.verdict()) << ": " << Explain(result) << '\n';
  }
}

absl::StatusOr<Exit> PrintAnswer(const Session& session, const SolveArguments& arguments) {
  if (arguments.inputs.size() > 1)
    return absl::InvalidArgumentError("several inputs need --write, which saves their answers");
  const std::string path = arguments.inputs.empty() ? "-" : arguments.inputs[0];
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(path, kMaxTestFileBytes));
  JUIZ_ASSIGN_OR_RETURN(const v1::SolveRequest first, FirstRequest(session, arguments));

  // If the answer goes into a pipe, a whole chunk should fit at once. Failing only loses speed.
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 2 * kChunkBytes);
  std::string output;
  const auto take = [&](absl::string_view piece) {
    if (!session.json)
      return Unusable(WithContext("standard output", WriteAll(STDOUT_FILENO, piece)));
    absl::StrAppend(&output, piece);
    return absl::OkStatus();
  };
  JUIZ_ASSIGN_OR_RETURN(v1::TestResult result, SolveOne(session, first, input, take));
  result.set_output(std::move(output));
  ReportAnswer(session, path, result);
  return ExitFor(result.verdict(), true);
}

// The inputs that were named, or else those in the package's folder.
absl::StatusOr<TestList> FindInputs(const SolveArguments& arguments) {
  std::vector<std::string> paths = arguments.inputs;
  std::error_code error;
  for (const std::string& path : paths) {
    const bool is_file = fs::is_regular_file(path, error) && !IsArchiveName(path);
    if (is_file || fs::is_directory(path, error) || (path != "-" && !fs::exists(path, error)))
      continue;
    return absl::InvalidArgumentError(
        Printable(path) +
        ": an answer cannot be saved in an archive or beside a pipe; name files or folders");
  }
  if (paths.empty() && IsPath(arguments.problem)) {
    for (const char* name : {"data/sample", "data/secret"}) {
      const fs::path folder = fs::path(arguments.problem) / name;
      if (fs::is_directory(folder, error) && !fs::is_empty(folder, error)) paths.push_back(folder);
    }
  }
  if (paths.empty()) {
    return absl::InvalidArgumentError(
        "the problem is not a folder with tests in data/; name the inputs after it");
  }
  absl::StatusOr<TestList> list = TestList::Find(paths);
  if (!list.ok()) return Unusable(list.status());
  // These are files that a test brings for the solution.
  std::erase_if(list->tests,
                [](const TestFiles& test) { return absl::StrContains(test.input, ".files/"); });
  return list;
}

fs::path AnswerPathOf(const TestFiles& test) {
  if (test.answer) return *test.answer;
  std::error_code error;
  fs::path input = fs::absolute(test.input, error).lexically_normal();
  const bool is_in_package = absl::StrContains(input.native(), "/data/sample/") ||
                             absl::StrContains(input.native(), "/data/secret/");
  if (is_in_package && input.extension() == ".in") return input.replace_extension(".ans");
  // The answer's name stands for the last steps of the input's path, but only a step such as
  // "output" differs from the input's own.
  const fs::path name = test.answer_name;
  fs::path tail = name.filename();
  fs::path folder = input.parent_path();
  for (fs::path rest = name.parent_path(); rest.has_filename(); rest = rest.parent_path()) {
    const bool is_mirror =
        FolderRole(folder.filename().native(), TestNames::kAll) == FileRole::kInput;
    tail = (is_mirror ? rest : folder).filename() / tail;
    folder = folder.parent_path();
  }
  return folder / tail;
}

// The file appears whole, and only if the run ends well.
absl::StatusOr<v1::TestResult> WriteAnswer(const Session& session, const v1::SolveRequest& first,
                                           const std::string& input_path, const fs::path& path) {
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(input_path, kMaxTestFileBytes));
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  JUIZ_RETURN_IF_ERROR(Unusable(MakeFolders(folder)));
  const absl::StatusOr<TempDir> scratch = TempDir::Create(folder);
  JUIZ_RETURN_IF_ERROR(Unusable(scratch.status()));
  const fs::path partial = scratch->path() / "partial";
  JUIZ_ASSIGN_OR_RETURN(const Fd file, Open(partial, O_WRONLY | O_CREAT));
  const auto take = [&](absl::string_view piece) {
    return Unusable(WithContext(path.native(), WriteAll(file.get(), piece)));
  };
  JUIZ_ASSIGN_OR_RETURN(v1::TestResult result, SolveOne(session, first, input, take));
  if (result.verdict() == v1::VERDICT_UNCHECKED && std::rename(partial.c_str(), path.c_str()) != 0)
    return Unusable(ErrnoError(path.native()));
  return result;
}

absl::StatusOr<Exit> WriteAnswers(const Session& session, const SolveArguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(const TestList list, FindInputs(arguments));
  JUIZ_ASSIGN_OR_RETURN(const v1::SolveRequest first, FirstRequest(session, arguments));
  Exit status = Exit::kDone;
  uint64_t written = 0;
  uint64_t kept = 0;
  ProgressLine progress;
  for (const TestFiles& test : list.tests) {
    const fs::path path = AnswerPathOf(test);
    if (std::error_code error;
        !arguments.overwrite && fs::exists(fs::symlink_status(path, error))) {
      ++kept;
      continue;
    }
    progress.Show("answering " + Printable(test.name));
    JUIZ_ASSIGN_OR_RETURN(v1::TestResult result, WriteAnswer(session, first, test.input, path));
    progress.Clear();
    ReportAnswer(session, test.input, result);
    written += result.verdict() == v1::VERDICT_UNCHECKED;
    status = std::max(status, ExitFor(result.verdict(), true));
    if (result.verdict() == v1::VERDICT_COMPILE_ERROR) break;
  }
  if (session.json) return status;
  std::cout << "wrote " << Counted(written, "answer");
  if (kept > 0) std::cout << ", and kept " << kept << "; --overwrite replaces those too";
  std::cout << '\n';
  return status;
}

}  // namespace

absl::StatusOr<Exit> Solve(const Session& session, const SolveArguments& arguments) {
  return arguments.write || arguments.overwrite ? WriteAnswers(session, arguments)
                                                : PrintAnswer(session, arguments);
}

}  // namespace juiz::client
