#include "services/judge/sanitizers.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/sandbox/command.h"

namespace juiz {
namespace {

constexpr int kSlowdown = 3;
constexpr size_t kLinesShown = 24;
constexpr size_t kColumnsShown = 500;

// The debugging information calls the compiler's working folder this, in either sandbox.
constexpr char kOwnFolder[] = "/juiz-source";
// The options below make each frame of a stack begin with this.
constexpr char kFrame[] = "  at ";

// Options that are compiled in reach the program however a kind of problem starts it. The leak
// checker needs ptrace, which no sandbox allows.
constexpr char kOptionsSource[] = R"(
#define COMMON "stack_trace_format='  at %s:%l in %f':print_summary=0"
#ifdef __cplusplus
extern "C" {
#endif
const char* __asan_default_options(void) {
  return COMMON ":detect_leaks=0:handle_abort=1:handle_sigill=1:quarantine_size_mb=32"
                ":allocator_may_return_null=1:print_legend=0";
}
const char* __ubsan_default_options(void) { return COMMON ":print_stacktrace=1"; }
#ifdef __cplusplus
}
#endif
)";

bool BeginsReport(absl::string_view line) {
  return absl::StrContains(line, "ERROR: AddressSanitizer: ") ||
         absl::StrContains(line, ": runtime error: ");
}

// A file in an inner folder goes by its relative path, as the files of the C library do.
bool IsOwnFrame(absl::string_view frame, const Words& files) {
  const std::filesystem::path path(std::string(frame.substr(0, frame.find(':'))));
  return absl::StartsWith(frame, kOwnFolder) ||
         std::ranges::count(files, path.lexically_normal().native()) > 0;
}

// The report in `errors`, after the last that the program itself wrote there. That may be the text
// of a failed assertion or of an exception.
std::optional<std::string> Condense(absl::string_view errors, const Words& files) {
  const std::vector<absl::string_view> lines = absl::StrSplit(errors, '\n', absl::SkipWhitespace());
  const auto report = std::ranges::find_if(lines, BeginsReport);
  if (report == lines.end()) return std::nullopt;
  const std::string own_folder = absl::StrCat(kOwnFolder, "/");
  std::vector<std::string> kept;
  for (auto next = report - std::min<ptrdiff_t>(report - lines.begin(), 6);
       next != lines.end() && kept.size() < kLinesShown; ++next) {
    absl::string_view line = *next;
    if (absl::StartsWith(line, "Shadow bytes")) break;
    if (next == report && absl::StartsWith(line, "==")) {
      line.remove_prefix(std::min(line.find("AddressSanitizer"), line.size()));
      line = line.substr(0, std::min(line.find(" at pc "), line.find(" (pc ")));
      if (absl::StartsWith(line, "AddressSanitizer: ABRT")) line = "the program aborted";
    }
    const bool is_noise = absl::StartsWith(line, "==") || absl::StartsWith(line, "HINT: ") ||
                          absl::EndsWith(line, ":DEADLYSIGNAL") ||
                          absl::EndsWith(line, "can not provide additional info.");
    const bool is_foreign_frame =
        absl::StartsWith(line, kFrame) && !IsOwnFrame(absl::StripPrefix(line, kFrame), files);
    if (is_noise || is_foreign_frame) continue;
    const std::string text = absl::StrReplaceAll(line, {{own_folder + "./", ""}, {own_folder, ""}});
    kept.push_back(Printable(absl::StripPrefix(text, "./").substr(0, kColumnsShown)));
  }
  return absl::StrJoin(kept, "\n");
}

class SanitizedExecution final : public Execution {
 public:
  SanitizedExecution(std::unique_ptr<Execution> execution, const Code& code)
      : execution_(std::move(execution)) {
    for (const CodeFile& file : code.files) files_.push_back(file.name);
  }

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    // The usual excerpt of standard error is too short to hold a report.
    ReadyTest with_errors = test;
    with_errors.returns_failure = true;
    v1::TestResult result = execution_->Run(with_errors, output);
    const bool crashed = result.verdict() == v1::VERDICT_RUNTIME_ERROR;
    if (const auto report = crashed ? Condense(result.run().errors(), files_) : std::nullopt)
      result.set_message("stopped by a sanitizer\n" + *report);
    if (test.returns_failure || !result.has_run()) return result;
    Excerpt errors;
    errors.Write(result.run().errors()).IgnoreError();
    result.mutable_solution_run()->set_errors(errors.Bytes(kShownHeadBytes, kShownTailBytes));
    result.clear_run();
    result.clear_output();
    return result;
  }

 private:
  const std::unique_ptr<Execution> execution_;
  Words files_;
};

}  // namespace

absl::Status CheckCanSanitize(const Language& language) {
  if (language.family == "c" || language.family == "cpp") return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the sanitizers are only for C and C++, and this source is in ", Printable(language.name)));
}

absl::Status CheckSanitizersLinked(absl::string_view log) {
  for (const absl::string_view line : absl::StrSplit(log, '\n')) {
    if (!absl::StrContains(line, "cannot open") && !absl::StrContains(line, "cannot find"))
      continue;
    for (const auto& [library, package] :
         {std::pair("libclang_rt.", "libclang-rt-dev"), std::pair("libasan", "libasan"),
          std::pair("-lasan", "libasan"), std::pair("-lubsan", "libubsan")}) {
      if (!absl::StrContains(line, library)) continue;
      return absl::FailedPreconditionError(
          absl::StrCat("the compiler lacks the sanitizers' libraries; install ", package));
    }
  }
  return absl::OkStatus();
}

Limits WithRoomForSanitizers(Limits limits) {
  limits.time = std::min(kSlowdown * limits.time, absl::Hours(1));
  limits.memory_bytes = std::min(2 * limits.memory_bytes + 256 * kMiB, 64 * kGiB);
  return limits;
}

void AddSanitizers(const Language& language, Code& code) {
  // The library's assertions catch an index that is past a vector's size but within its capacity.
  // On some kernels, a position-independent program may be loaded where the shadow memory belongs.
  code.flags.insert(code.flags.end(),
                    {"-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g", "-O1",
                     "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS", "-no-pie",
                     absl::StrCat("-fdebug-prefix-map=", WorkingFolder(), "=", kOwnFolder)});
  code.files.push_back(
      {"juiz_sanitizer_options" + language.extensions[0], Content(kOptionsSource)});
}

std::unique_ptr<Execution> MakeSanitizedExecution(std::unique_ptr<Execution> execution,
                                                  const Code& code) {
  return std::make_unique<SanitizedExecution>(std::move(execution), code);
}

}  // namespace juiz
