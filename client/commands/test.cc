#include <algorithm>
#include <iostream>

#include "client/commands/commands.h"
#include "client/report/evaluation_report.h"
#include "client/report/json.h"
#include "client/report/junit.h"
#include "client/report/report_file.h"
#include "client/transfer/answer_writer.h"
#include "client/transfer/input_file.h"
#include "client/transfer/output_sender.h"
#include "client/transfer/packages.h"
#include "client/transfer/test_sender.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/test_list.h"

namespace juiz::client {
namespace {

// With no arguments the list is empty, which stands for the problem's own tests.
absl::StatusOr<TestList> FindTests(std::vector<std::string> arguments) {
  if (arguments.empty()) return TestList();
  std::ranges::replace(arguments, "-", "/dev/stdin");
  absl::StatusOr<TestList> list = TestList::Find(arguments);
  if (!list.ok()) return Unusable(list.status());
  for (const std::string& warning : list->warnings) Warn(warning);
  JUIZ_RETURN_IF_ERROR(CheckSendable(list->tests));
  return list;
}

template <typename Response>
void PrintResultsAsJson(const Response& response) {
  for (v1::TestResult result : response.batch().results()) {
    result.clear_output();
    PrintJson(result);
  }
  std::cout.flush();
}

void PrintValidity(const v1::ValidateResponse& response) {
  for (const v1::TestResult& result : response.batch().results()) {
    if (result.verdict() == v1::VERDICT_ACCEPTED) continue;
    std::cout << Printable(result.name()) << ": " << Indent(Explain(result)) << '\n';
  }
  if (!response.has_summary()) return;
  const v1::Summary& summary = response.summary();
  std::cout << Paint(summary.passed() == summary.total() ? Colour::kGreen : Colour::kRed,
                     absl::StrCat(summary.passed(), " of ", summary.total(), " valid"))
            << '\n';
  for (const std::string& gap : summary.unreached()) std::cout << Printable(gap) << '\n';
}

// Keeps the index of the first test that failed through the solution's own fault.
void NoteFailure(const v1::EvaluateResponse& response, std::optional<uint32_t>& first) {
  for (const v1::TestResult& result : response.batch().results()) {
    const bool blamed = result.verdict() >= v1::VERDICT_WRONG_ANSWER &&
                        result.verdict() <= v1::VERDICT_RUNTIME_ERROR;
    if (blamed && !first) first = result.index();
  }
}

// A teacher may take `--source ana.py --source bob.py` for two programs. Headers and data leave no
// such doubt.
void NoteSeveralSources(const v1::Source& source) {
  const auto is_source = [](const v1::SourceFile& file) { return LooksLikeSource(file.name()); };
  if (std::ranges::count_if(source.files(), is_source) < 2) return;
  std::cerr << "juiz: the " << source.files_size() << " files are one program, which starts at "
            << Printable(source.files(0).name()) << "; to mark each by itself, use `juiz grade`\n";
}

absl::StatusOr<v1::EvaluateRequest> StartOf(const Session& session, const TestArguments& arguments,
                                            const v1::Matchup& matchup) {
  v1::EvaluateRequest request;
  v1::EvaluateStart& start = *request.mutable_start();
  start.set_problem(matchup.problem());
  start.set_solver(matchup.solver());
  if (matchup.has_source()) *start.mutable_source() = matchup.source();
  *start.mutable_limits() = matchup.limits();
  start.set_problem_tests(arguments.tests.empty());
  start.set_return_outputs(!arguments.answers_folder.empty());
  start.set_stop_on_failure(arguments.stop_on_failure);
  start.set_return_failures(!session.json && arguments.outputs.empty() &&
                            (matchup.has_source() || start.problem_tests()));
  start.set_sanitize(arguments.sanitize);
  start.set_return_transcripts(arguments.transcript);
  JUIZ_RETURN_IF_ERROR(ReadChecking(arguments.checking, start));
  return request;
}

}  // namespace

absl::Status ReadChecking(const CheckingArguments& arguments, v1::EvaluateStart& start) {
  start.set_wall_seconds(arguments.wall_seconds);
  if (arguments.comparison) *start.mutable_comparison() = *arguments.comparison;
  if (arguments.checker.paths.empty()) return absl::OkStatus();
  v1::Checker& checker = *start.mutable_checker();
  JUIZ_ASSIGN_OR_RETURN(*checker.mutable_source(), ReadSource(arguments.checker));
  if (arguments.convention == "testlib") checker.set_convention(v1::Checker::CONVENTION_TESTLIB);
  if (arguments.convention == "cms") checker.set_convention(v1::Checker::CONVENTION_CMS);
  return absl::OkStatus();
}

absl::StatusOr<Exit> Test(const Session& session, const TestArguments& arguments) {
  // As a test, the second file of `--source a.c b.c` would earn the first a false verdict.
  if (const auto source = std::ranges::find_if(arguments.tests, LooksLikeSource);
      source != arguments.tests.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat(*source, " looks like a program, not a test; to judge it, write --source ",
                     ShellWord(*source)));
  }
  JUIZ_ASSIGN_OR_RETURN(const TestList list, FindTests(arguments.tests));
  JUIZ_ASSIGN_OR_RETURN(const std::vector<OutputFile> outputs, ListOutputs(arguments.outputs));
  JUIZ_ASSIGN_OR_RETURN(v1::Matchup matchup, ReadMatchup(arguments, arguments.tests));
  NoteSeveralSources(matchup.source());
  const bool junit_wanted = !arguments.junit_file.empty();
  if (junit_wanted) JUIZ_RETURN_IF_ERROR(ClearReport(arguments.junit_file));
  JUIZ_ASSIGN_OR_RETURN(*matchup.mutable_problem(),
                        ResolveProblem(session.connection, arguments.problem));
  JUIZ_ASSIGN_OR_RETURN(const v1::EvaluateRequest request, StartOf(session, arguments, matchup));
  const v1::EvaluateStart& start = request.start();
  const bool writing = start.return_outputs();

  JunitReport junit;
  EvaluationReport report(list.tests, arguments.verbose || start.has_source() || !outputs.empty());
  report.ShowEvidence(list.tests);
  AnswerWriter answers(arguments.answers_folder, list.tests);
  v1::Summary summary;
  summary.set_verdict(v1::VERDICT_JUDGE_ERROR);
  std::optional<uint32_t> failed;
  bool all_usable = true;
  const auto write = [&](Send<v1::EvaluateRequest> send, const Cancellation& cancellation) {
    const auto send_piece = [&](v1::OutputPiece& piece) {
      v1::EvaluateRequest message;
      message.mutable_output()->Swap(&piece);
      return send(message);
    };
    JUIZ_RETURN_IF_ERROR(SendOutputs(outputs, send_piece, cancellation));
    return SendTests(request, list.tests, send, cancellation, all_usable);
  };
  JUIZ_RETURN_IF_ERROR(
      session.connection.Evaluate(write, [&](const v1::EvaluateResponse& response) {
        if (response.has_summary()) summary = response.summary();
        if (arguments.shrink) NoteFailure(response, failed);
        if (junit_wanted) junit.Take(response);
        if (!session.json) report.Show(response);
        if (session.json && response.has_compile()) {
          v1::EvaluateResponse line;
          *line.mutable_compile() = response.compile();
          PrintJson(line);
        }
        if (session.json) PrintResultsAsJson(response);
        return writing ? Unusable(answers.Take(response)) : absl::OkStatus();
      }));
  if (junit_wanted) JUIZ_RETURN_IF_ERROR(Unusable(junit.Save(arguments.junit_file)));
  if (writing && !session.json) {
    std::cout << "wrote " << Counted(answers.written(), "answer") << " to "
              << Printable(arguments.answers_folder) << '\n';
  }
  absl::Status shrunk;
  if (failed) {
    const auto input =
        start.problem_tests() ? std::nullopt : std::optional(list.tests[*failed].input);
    shrunk = ShrinkFailedTest(session, matchup, arguments.save_file, *failed, input);
  }
  if (session.json) PrintJson(summary);
  JUIZ_RETURN_IF_ERROR(shrunk);
  return std::max(ExitFor(summary.verdict(), writing), all_usable ? Exit::kDone : Exit::kWrongCall);
}

absl::StatusOr<Exit> Validate(const Session& session, const ValidateArguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(TestList list, FindTests(arguments.tests));
  for (TestFiles& test : list.tests) test.answer.reset();
  v1::ValidateRequest request;
  JUIZ_ASSIGN_OR_RETURN(const std::string problem,
                        ResolveProblem(session.connection, arguments.problem));
  request.mutable_start()->set_problem(problem);
  request.mutable_start()->set_problem_tests(list.tests.empty());
  request.mutable_start()->set_strict(arguments.strict);

  v1::Verdict verdict = v1::VERDICT_JUDGE_ERROR;
  bool all_usable = true;
  JUIZ_RETURN_IF_ERROR(session.connection.Validate(
      [&](Send<v1::ValidateRequest> send, const Cancellation& cancellation) {
        return SendTests(request, list.tests, send, cancellation, all_usable);
      },
      [&](const v1::ValidateResponse& response) {
        if (response.has_summary()) verdict = response.summary().verdict();
        session.json ? PrintResultsAsJson(response) : PrintValidity(response);
        if (session.json && response.has_summary()) PrintJson(response.summary());
        return absl::OkStatus();
      }));
  return std::max(ExitFor(verdict, false), all_usable ? Exit::kDone : Exit::kWrongCall);
}

}  // namespace juiz::client
