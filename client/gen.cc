// `juiz gen`.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_format.h"
#include "client/commands.h"
#include "client/connection.h"
#include "client/json.h"
#include "client/package_sender.h"
#include "client/source_files.h"
#include "client/stress_report.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// The files of a test set: 01.in, 01.ans and on.
class TestSet {
 public:
  TestSet(std::filesystem::path folder, uint32_t count)
      : folder_(std::move(folder)), count_(count) {}

  absl::Status CheckFree() const {
    JUIZ_RETURN_IF_ERROR(MakeFolders(folder_));
    std::error_code error;
    for (uint32_t index = 0; index < count_; ++index) {
      for (const char* extension : {".in", ".ans"}) {
        const std::filesystem::path path = PathOf(index, extension);
        if (!exists(symlink_status(path, error))) continue;
        return absl::AlreadyExistsError(path.native() + " exists, and no test is overwritten");
      }
    }
    return absl::OkStatus();
  }

  absl::Status Write(uint32_t index, const v1::TestText& text, bool with_answer) const {
    JUIZ_RETURN_IF_ERROR(WriteFile(PathOf(index, ".in"), text.input()));
    return with_answer ? WriteFile(PathOf(index, ".ans"), text.answer()) : absl::OkStatus();
  }

 private:
  std::filesystem::path PathOf(uint32_t index, const char* extension) const {
    const int digits = static_cast<int>(absl::StrCat(count_).size());
    return folder_ / absl::StrFormat("%0*d%s", digits, index + 1, extension);
  }

  const std::filesystem::path folder_;
  const uint32_t count_;
};

}  // namespace

absl::StatusOr<Exit> Generate(Connection& connection, const Arguments& arguments) {
  const bool saving = !arguments.out_folder.empty();
  const uint32_t count = std::max(arguments.count, 1U);
  if (count > 1 && !saving && !arguments.json) {
    return absl::InvalidArgumentError("several inputs need --out DIR, or --json");
  }
  v1::GenerateRequest request;
  *request.mutable_inputs() = arguments.inputs;
  request.set_count(count);
  request.set_answers(saving && !arguments.no_answers);
  if (!arguments.references.empty()) {
    JUIZ_RETURN_IF_ERROR(
        ReadSource({.sources = arguments.references}, *request.mutable_reference()));
  }
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_problem(), ResolveProblem(connection, arguments.problem));
  const TestSet tests(arguments.out_folder, count);
  if (saving) JUIZ_RETURN_IF_ERROR(Unusable(tests.CheckFree()));

  ProgressLine progress;
  v1::TestText text;
  v1::PassedOver passed_over;
  uint32_t done = 0;
  const auto take = [&](const v1::GenerateResponse& response) {
    *text.mutable_input() += response.text().input();
    *text.mutable_answer() += response.text().answer();
    if (!response.has_origin()) return absl::OkStatus();
    passed_over = response.passed_over();
    if (saving) JUIZ_RETURN_IF_ERROR(Unusable(tests.Write(done, text, request.answers())));
    ++done;
    if (arguments.json) {
      v1::GenerateResponse line = response;
      saving ? line.clear_text() : line.mutable_text()->Swap(&text);
      PrintJson(line);
    } else if (saving) {
      progress.Show(absl::StrCat(done, " of ", count, " written"));
    } else {
      std::cout << text.input();
    }
    text.Clear();
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(connection.Generate(request, take));
  progress.Clear();
  if (saving && !arguments.json) {
    NotePassedOver(passed_over);
    std::cout << "wrote " << Counted(done, request.answers() ? "test" : "input") << " to "
              << Printable(arguments.out_folder) << '\n';
  }
  return Exit::kDone;
}

}  // namespace juiz::client
