#include <cstdio>
#include <filesystem>
#include <iostream>
#include <optional>

#include "absl/strings/str_format.h"
#include "client/commands/commands.h"
#include "client/report/json.h"
#include "client/report/stress_report.h"
#include "client/transfer/input_file.h"
#include "client/transfer/packages.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// The files of a test set: 01.in, 01.ans and on. Each appears whole or not at all.
class TestSet {
 public:
  TestSet(std::filesystem::path folder, uint32_t count)
      : folder_(std::move(folder)), count_(count) {}

  absl::Status Claim() {
    JUIZ_RETURN_IF_ERROR(MakeFolders(folder_));
    std::error_code error;
    for (uint32_t index = 0; index < count_; ++index) {
      for (const char* extension : {".in", ".ans"}) {
        const std::filesystem::path path = PathOf(index, extension);
        if (!exists(symlink_status(path, error))) continue;
        return absl::AlreadyExistsError(
            path.native() + " exists, and no test is overwritten; give --out a new folder");
      }
    }
    JUIZ_ASSIGN_OR_RETURN(scratch_, TempDir::Create(folder_));
    return absl::OkStatus();
  }

  absl::Status Write(uint32_t index, const v1::TestText& text, bool with_answer) const {
    // The input comes last, since it is what makes a test.
    if (with_answer) JUIZ_RETURN_IF_ERROR(Put(PathOf(index, ".ans"), text.answer()));
    return Put(PathOf(index, ".in"), text.input());
  }

 private:
  absl::Status Put(const std::filesystem::path& path, absl::string_view bytes) const {
    const std::filesystem::path partial = scratch_->path() / "partial";
    JUIZ_RETURN_IF_ERROR(WriteFile(partial, bytes));
    return std::rename(partial.c_str(), path.c_str()) == 0 ? absl::OkStatus()
                                                           : ErrnoError(path.native());
  }

  std::filesystem::path PathOf(uint32_t index, const char* extension) const {
    const int digits = static_cast<int>(absl::StrCat(count_).size());
    return folder_ / absl::StrFormat("%0*d%s", digits, index + 1, extension);
  }

  const std::filesystem::path folder_;
  const uint32_t count_;
  std::optional<TempDir> scratch_;
};

}  // namespace

absl::StatusOr<Exit> Generate(const Session& session, const GenerateArguments& arguments) {
  const bool saving = !arguments.out_folder.empty();
  const uint32_t count = arguments.count;
  if (count > 1 && !saving && !session.json) {
    return absl::InvalidArgumentError("several inputs need --out DIR, or --json");
  }
  v1::GenerateRequest request;
  *request.mutable_inputs() = arguments.inputs;
  request.set_count(count);
  request.set_answers(saving && !arguments.no_answers);
  if (!arguments.reference.paths.empty()) {
    JUIZ_ASSIGN_OR_RETURN(*request.mutable_reference(), ReadSource(arguments.reference));
  }
  if (!arguments.generator.paths.empty()) {
    JUIZ_ASSIGN_OR_RETURN(*request.mutable_generator(), ReadSource(arguments.generator));
  }
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_problem(),
                        ResolveProblem(session.connection, arguments.problem));
  TestSet tests(arguments.out_folder, count);
  if (saving) JUIZ_RETURN_IF_ERROR(Unusable(tests.Claim()));

  ProgressLine progress;
  v1::TestText text;
  v1::PassedOver passed_over;
  uint32_t done = 0;
  const auto take = [&](const v1::GenerateResponse& response) {
    *text.mutable_input() += response.text().input();
    *text.mutable_answer() += response.text().answer();
    if (!response.has_origin()) return absl::OkStatus();
    passed_over = response.passed_over();
    if (response.capped() && !session.json) NoteCapped();
    if (saving) JUIZ_RETURN_IF_ERROR(Unusable(tests.Write(done, text, request.answers())));
    ++done;
    if (session.json) {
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
  JUIZ_RETURN_IF_ERROR(session.connection.Generate(request, take));
  progress.Clear();
  if (saving && !session.json) {
    NotePassedOver(passed_over);
    std::cout << "wrote " << Counted(done, request.answers() ? "test" : "input") << " to "
              << Printable(arguments.out_folder) << '\n';
  }
  return Exit::kDone;
}

}  // namespace juiz::client
