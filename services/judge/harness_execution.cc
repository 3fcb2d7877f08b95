#include "services/judge/harness_execution.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/base/random.h"
#include "services/base/status.h"
#include "services/blob/text_reader.h"
#include "services/judge/json_value.h"
#include "services/runner/program/invocation.h"

namespace juiz {
namespace {

constexpr int64_t kMaxHarnessTestBytes = 64 * kMiB;

// A run that ended well counts only if the harness's last word follows the token. The program is
// not told the token, so it cannot pass by printing something and exiting.
void ReadHarnessReport(const std::string& token, Outcome& run) {
  const absl::StatusOr<std::string> written = std::exchange(run.output, Content()).ReadAll();
  if (!run.ended_well()) return;
  if (!written.ok()) {
    run = JudgeError(written.status());
    return;
  }
  absl::string_view report = *written;
  if (absl::ConsumePrefix(&report, token + " done\n")) {
    run.output = Content(std::string(report));
    return;
  }
  if (absl::ConsumePrefix(&report, token + " wrong\n")) {
    run.verdict = v1::VERDICT_WRONG_ANSWER;
  } else if (absl::ConsumePrefix(&report, token + " invalid\n")) {
    run.verdict = v1::VERDICT_INVALID_INPUT;
  } else {
    run.verdict = v1::VERDICT_RUNTIME_ERROR;
    report = "exited before its test had ended";
  }
  run.message = Printable(report.substr(0, kShownTailBytes));
}

class HarnessExecution final : public Execution {
 public:
  HarnessExecution(const CodeCompiler& compiler, const Problem& problem, HarnessSpec spec,
                   Code code, LimitedProgram solution)
      : compiler_(compiler),
        problem_(problem),
        spec_(std::move(spec)),
        code_(std::move(code)),
        solution_(std::move(solution)) {}

  v1::TestResult Run(const ReadyTest& test, Content& output) const override {
    absl::StatusOr<Outcome> run = RunHarness(test);
    if (!run.ok()) return ResultOf(JudgeError(run.status()));
    v1::TestResult result = ResultOf(test, *run);
    if (run->ended_well() && !is_call()) result.set_verdict(v1::VERDICT_ACCEPTED);
    output = std::move(run->output);
    return result;
  }

 private:
  bool is_call() const { return !spec_.function.empty(); }

  absl::StatusOr<Outcome> RunHarness(const ReadyTest& test) const {
    if (test.input.size() > kMaxHarnessTestBytes) {
      return Outcome{v1::VERDICT_INVALID_INPUT,
                     "a test for a harness may have at most " + FormatBytes(kMaxHarnessTestBytes)};
    }
    TextReader reader(test.input);
    StringSink text;
    JUIZ_RETURN_IF_ERROR(Copy(reader, text));
    if (is_call() &&
        !(IsJson(text.bytes) && absl::StripLeadingAsciiWhitespace(text.bytes)[0] == '['))
      return Outcome{v1::VERDICT_INVALID_INPUT, "the input is not a JSON array of arguments"};

    std::shared_ptr<const Program> program = solution_.program;
    if (!spec_.harness->test_file.empty()) {
      JUIZ_ASSIGN_OR_RETURN(
          CodeCompiler::Build build,
          compiler_.Compile(WithTest(code_, *spec_.harness, text.bytes), solution_.limits,
                            test.cancellation, {.problem = &problem_}));
      if (build.program == nullptr)
        return Outcome{build.result.verdict(), PrintableLines(build.result.log())};
      program = std::move(build.program);
    }

    const std::string token = RandomHex(16);
    Outcome run = Invoke(
        *program,
        {.limits = solution_.limits,
         .arguments = is_call() ? Words{spec_.function} : Words(),
         .input = InputFile::Of(Content(absl::StrCat(token, "\n", text.bytes)), /*verbatim=*/true),
         .harness = spec_.harness},
        test.cancellation);
    ReadHarnessReport(token, run);
    return run;
  }

  const CodeCompiler& compiler_;
  const Problem& problem_;
  const HarnessSpec spec_;
  const Code code_;
  const LimitedProgram solution_;
};

}  // namespace

Code WithTest(Code code, const Harness& harness, const std::string& test) {
  if (harness.test_file.empty()) return code;
  // Only a main file may be nameless, or lack its language's extension.
  std::filesystem::path name = code.files[0].name.empty() ? "Solution" : code.files[0].name;
  code.files[0].name = name.replace_extension(std::filesystem::path(harness.test_file).extension());
  code.files.insert(code.files.begin(), {harness.test_file, Content(test)});
  return code;
}

std::unique_ptr<Execution> MakeHarnessExecution(const CodeCompiler& compiler,
                                                const Problem& problem, HarnessSpec spec, Code code,
                                                LimitedProgram solution) {
  return std::make_unique<HarnessExecution>(compiler, problem, std::move(spec), std::move(code),
                                            std::move(solution));
}

}  // namespace juiz
