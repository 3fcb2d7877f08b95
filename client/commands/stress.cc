#include <iostream>

#include "client/commands/commands.h"
#include "client/report/json.h"
#include "client/report/stress_report.h"
#include "client/transfer/input_file.h"
#include "client/transfer/packages.h"
#include "services/base/api_limits.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

using Call = absl::FunctionRef<absl::Status(Reader<v1::StressEvent>)>;

// The command line that generates the failing input again, and shrinks it.
std::string RepeatCommand(const Session& session, const StressArguments& arguments,
                          const v1::Origin& origin) {
  std::string command = "juiz stress " + ShellWord(arguments.problem);
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) absl::StrAppend(&command, " ", flag, " ", ShellWord(value));
  };
  const auto add_limit = [&](const char* flag, auto value) {
    if (value != 0) add(flag, absl::StrCat(value));
  };
  for (const std::string& source : arguments.source.paths) add("--source", source);
  add("--language", arguments.source.language);
  add("--solver", arguments.solver);
  for (const std::string& reference : arguments.reference.paths) add("--reference", reference);
  add_limit("--time-limit", arguments.limits.time_seconds());
  add_limit("--memory-limit", arguments.limits.memory_bytes() / kMiB);
  add_limit("--output-limit", arguments.limits.output_bytes() / kMiB);
  if (arguments.shrink_seconds) add("--shrink-time", absl::StrCat(*arguments.shrink_seconds));
  add("--group", arguments.inputs.group());
  add_limit("--input-limit", arguments.inputs.max_bytes() / kMiB);
  add("--generator", arguments.inputs.generator());
  for (const std::string& generator : arguments.generator.paths) add("--generator", generator);
  return absl::StrCat(command, " --seed ", origin.seed(), " --size ", origin.size(), " --tests 1",
                      session.server_flags);
}

// Shows the call's events, and gives its summary, with the whole of its texts.
absl::StatusOr<v1::StressSummary> ShowEvents(const Session& session, StressReport::Kind kind,
                                             Call call) {
  StressReport report(kind);
  v1::TestText text;
  v1::StressEvent last;
  const auto gather = [&](const v1::TestText& piece) {
    *text.mutable_input() += piece.input();
    *text.mutable_answer() += piece.answer();
    *text.mutable_output() += piece.output();
  };
  JUIZ_RETURN_IF_ERROR(call([&](const v1::StressEvent& event) {
    gather(event.has_summary() ? event.summary().text() : event.text());
    if (event.has_summary()) {
      last = event;
    } else if (!session.json) {
      report.Show(event);
    } else if (kind != StressReport::Kind::kAfterTest &&
               (event.has_started() || event.has_compile())) {
      PrintJson(event);
    }
    return absl::OkStatus();
  }));

  v1::StressSummary& summary = *last.mutable_summary();
  if (summary.has_result()) summary.mutable_text()->Swap(&text);
  if (session.json) {
    kind == StressReport::Kind::kAfterTest ? PrintJson(last) : PrintJson(summary);
  } else {
    report.Show(last);
  }
  return std::move(summary);
}

absl::StatusOr<Exit> SaveAndConclude(const Session& session, const v1::StressSummary& summary,
                                     const std::string& save_file) {
  if (summary.verdict() == v1::VERDICT_INVALID_INPUT) return Exit::kWrongCall;
  if (!save_file.empty() && !summary.text().input().empty()) {
    JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(save_file, summary.text().input())));
    if (!session.json) std::cout << "saved the input as " << Printable(save_file) << '\n';
  }
  return ExitFor(summary.verdict(), false);
}

absl::StatusOr<Exit> RunShrink(const Session& session, StressReport::Kind kind,
                               v1::ShrinkRequest request, std::optional<InputFile> input,
                               const std::string& save_file) {
  const auto write = [&](Send<v1::ShrinkRequest> send, const Cancellation& cancellation) {
    while (send(request) && input && !input->ended()) {
      request.Clear();
      JUIZ_RETURN_IF_ERROR(input->Read(*request.mutable_input(), cancellation));
    }
    return absl::OkStatus();
  };
  const auto call = [&](Reader<v1::StressEvent> read) {
    return session.connection.Shrink(
        write, [&](const v1::ShrinkResponse& response) { return read(response.event()); });
  };
  JUIZ_ASSIGN_OR_RETURN(const v1::StressSummary summary, ShowEvents(session, kind, call));
  return SaveAndConclude(session, summary, save_file);
}

}  // namespace

absl::StatusOr<Exit> Stress(const Session& session, const StressArguments& arguments) {
  v1::StressRequest request;
  v1::Matchup& matchup = *request.mutable_matchup();
  JUIZ_ASSIGN_OR_RETURN(matchup, ReadMatchup(arguments, arguments.generator.paths));
  if (!arguments.generator.paths.empty()) {
    JUIZ_ASSIGN_OR_RETURN(*request.mutable_generator(), ReadSource(arguments.generator));
  }
  JUIZ_ASSIGN_OR_RETURN(*matchup.mutable_problem(),
                        ResolveProblem(session.connection, arguments.problem));
  *request.mutable_inputs() = arguments.inputs;
  request.set_tests(arguments.tests);
  request.set_seconds(arguments.seconds);
  const auto call = [&](Reader<v1::StressEvent> read) {
    return session.connection.Stress(
        request, [&](const v1::StressResponse& response) { return read(response.event()); });
  };
  JUIZ_ASSIGN_OR_RETURN(const v1::StressSummary summary,
                        ShowEvents(session, StressReport::Kind::kSearch, call));
  if (summary.has_origin() && !session.json) {
    std::cout << "\nrepeat with: " << RepeatCommand(session, arguments, summary.origin()) << '\n';
  }
  if (IsUndecided(summary)) return Exit::kJudgeFailed;
  return SaveAndConclude(session, summary, arguments.save_file);
}

absl::StatusOr<Exit> Shrink(const Session& session, const ShrinkArguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(arguments.input_file, kMaxTestFileBytes));
  v1::ShrinkRequest request;
  v1::Matchup& matchup = *request.mutable_matchup();
  JUIZ_ASSIGN_OR_RETURN(matchup, ReadMatchup(arguments, {arguments.input_file}));
  JUIZ_ASSIGN_OR_RETURN(*matchup.mutable_problem(),
                        ResolveProblem(session.connection, arguments.problem));
  return RunShrink(session, StressReport::Kind::kGivenInput, std::move(request), std::move(input),
                   arguments.save_file);
}

absl::Status ShrinkFailedTest(const Session& session, const v1::Matchup& matchup,
                              const std::string& save_file, uint32_t index,
                              const std::optional<std::string>& input) {
  v1::ShrinkRequest request;
  *request.mutable_matchup() = matchup;
  std::optional<InputFile> file;
  if (input) {
    JUIZ_ASSIGN_OR_RETURN(file, InputFile::Open(*input, kMaxTestFileBytes));
  } else {
    request.set_problem_test(index);
  }
  return RunShrink(session, StressReport::Kind::kAfterTest, std::move(request), std::move(file),
                   save_file)
      .status();
}

}  // namespace juiz::client
