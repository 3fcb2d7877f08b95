// `juiz stress` and `juiz shrink`.

#include "client/stress.h"

#include <filesystem>
#include <iostream>

#include "client/connection.h"
#include "client/input_file.h"
#include "client/json.h"
#include "client/package_sender.h"
#include "client/source_files.h"
#include "client/stress_report.h"
#include "services/base/api_limits.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

using Call = absl::FunctionRef<absl::Status(Reader<v1::StressEvent>)>;

// Makes the one input that failed, and shrinks it again.
std::string RepeatCommand(const Arguments& arguments, const v1::Origin& origin) {
  std::string command = "juiz stress " + ShellWord(arguments.problem);
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) absl::StrAppend(&command, " ", flag, " ", ShellWord(value));
  };
  const auto add_limit = [&](const char* flag, auto value) {
    if (value != 0) add(flag, absl::StrCat(value));
  };
  for (const std::string& source : arguments.sources) add("--source", source);
  add("--language", arguments.language);
  add("--solver", arguments.solver);
  for (const std::string& reference : arguments.references) add("--reference", reference);
  add_limit("--time-limit", arguments.limits.time_seconds());
  add_limit("--memory-limit", arguments.limits.memory_bytes() / kMiB);
  add_limit("--output-limit", arguments.limits.output_bytes() / kMiB);
  if (arguments.shrink_seconds) add("--shrink-time", absl::StrCat(*arguments.shrink_seconds));
  add("--generator", arguments.inputs.generator());
  absl::StrAppend(&command, " --seed ", origin.seed(), " --size ", origin.size(), " --tests 1");
  for (const auto& [flag, value] : arguments.server_flags) add(flag.c_str(), value);
  return command;
}

// All but the problem and the solution.
absl::StatusOr<v1::Matchup> BeginMatchup(const Arguments& arguments) {
  // A wrong path must not be found out only when there is something to lose.
  if (!arguments.save_file.empty()) {
    const std::filesystem::path file = arguments.save_file;
    if (std::error_code error; std::filesystem::is_directory(file, error)) {
      return absl::InvalidArgumentError(arguments.save_file + " is a folder");
    }
    for (const auto& given :
         {arguments.sources, arguments.references, arguments.files, {arguments.path}}) {
      for (const std::string& path : given) {
        if (std::error_code error; !std::filesystem::equivalent(file, path, error)) continue;
        return absl::InvalidArgumentError(
            absl::StrCat("--save would overwrite ", path, ", which this command reads"));
      }
    }
    if (file.has_parent_path()) JUIZ_RETURN_IF_ERROR(Unusable(MakeFolders(file.parent_path())));
  }
  v1::Matchup matchup;
  if (!arguments.references.empty()) {
    JUIZ_RETURN_IF_ERROR(
        ReadSource({.sources = arguments.references}, *matchup.mutable_reference()));
  }
  *matchup.mutable_limits() = arguments.limits;
  if (arguments.shrink_seconds) matchup.set_shrink_seconds(*arguments.shrink_seconds);
  return matchup;
}

absl::StatusOr<v1::Matchup> ReadMatchup(Connection& connection, const Arguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(v1::Matchup matchup, BeginMatchup(arguments));
  matchup.set_solver(Printable(arguments.solver));
  if (!arguments.sources.empty()) {
    JUIZ_RETURN_IF_ERROR(ReadSource(arguments, *matchup.mutable_source()));
  }
  JUIZ_ASSIGN_OR_RETURN(*matchup.mutable_problem(), ResolveProblem(connection, arguments.problem));
  return matchup;
}

// Shows the call's events, and saves the failing input.
absl::StatusOr<Exit> Follow(const Arguments& arguments, StressReport::Kind kind, Call call) {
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
    } else if (!arguments.json) {
      report.Show(event);
    } else if (kind != StressReport::Kind::kAfterTest &&
               (event.has_started() || event.has_compile())) {
      PrintJson(event);
    }
    return absl::OkStatus();
  }));

  v1::StressSummary& summary = *last.mutable_summary();
  if (summary.has_result()) summary.mutable_text()->Swap(&text);
  if (arguments.json) {
    kind == StressReport::Kind::kAfterTest ? PrintJson(last) : PrintJson(summary);
  } else {
    report.Show(last);
    if (summary.has_origin()) {
      std::cout << "\nrepeat with: " << RepeatCommand(arguments, summary.origin()) << '\n';
    }
  }
  if (!arguments.save_file.empty() && !summary.text().input().empty() &&
      summary.verdict() != v1::VERDICT_INVALID_INPUT) {
    JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(arguments.save_file, summary.text().input())));
    if (!arguments.json)
      std::cout << "saved the input as " << Printable(arguments.save_file) << '\n';
  }
  if (summary.verdict() == v1::VERDICT_INVALID_INPUT) return Exit::kWrongCall;
  if (kind == StressReport::Kind::kSearch && OnlyDoubts(summary)) return Exit::kJudgeFailed;
  return ExitFor(summary.verdict(), false);
}

absl::StatusOr<Exit> RunShrink(Connection& connection, const Arguments& arguments,
                               StressReport::Kind kind, v1::ShrinkRequest request,
                               std::optional<InputFile> input) {
  const auto write = [&](Send<v1::ShrinkRequest> send, const Cancellation& cancellation) {
    while (send(request) && input && !input->ended()) {
      request.Clear();
      JUIZ_RETURN_IF_ERROR(input->Read(*request.mutable_input(), cancellation));
    }
    return absl::OkStatus();
  };
  return Follow(arguments, kind, [&](Reader<v1::StressEvent> read) {
    return connection.Shrink(
        write, [&](const v1::ShrinkResponse& response) { return read(response.event()); });
  });
}

}  // namespace

absl::StatusOr<Exit> Stress(Connection& connection, const Arguments& arguments) {
  v1::StressRequest request;
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_matchup(), ReadMatchup(connection, arguments));
  *request.mutable_inputs() = arguments.inputs;
  request.set_tests(arguments.count);
  request.set_seconds(arguments.seconds);
  return Follow(arguments, StressReport::Kind::kSearch, [&](Reader<v1::StressEvent> read) {
    return connection.Stress(
        request, [&](const v1::StressResponse& response) { return read(response.event()); });
  });
}

absl::StatusOr<Exit> Shrink(Connection& connection, const Arguments& arguments) {
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(arguments.path, kMaxTestFileBytes));
  v1::ShrinkRequest request;
  JUIZ_ASSIGN_OR_RETURN(*request.mutable_matchup(), ReadMatchup(connection, arguments));
  return RunShrink(connection, arguments, StressReport::Kind::kGivenInput, std::move(request),
                   std::move(input));
}

absl::Status ShrinkFailedTest(Connection& connection, const Arguments& arguments,
                              const v1::EvaluateStart& start, uint32_t index,
                              const std::optional<std::string>& input) {
  v1::ShrinkRequest request;
  v1::Matchup& matchup = *request.mutable_matchup();
  JUIZ_ASSIGN_OR_RETURN(matchup, BeginMatchup(arguments));
  matchup.set_problem(start.problem());
  matchup.set_solver(start.solver());
  if (start.has_source()) *matchup.mutable_source() = start.source();
  std::optional<InputFile> file;
  if (input) {
    JUIZ_ASSIGN_OR_RETURN(file, InputFile::Open(*input, kMaxTestFileBytes));
  } else {
    request.set_problem_test(index);
  }
  return RunShrink(connection, arguments, StressReport::Kind::kAfterTest, std::move(request),
                   std::move(file))
      .status();
}

}  // namespace juiz::client
