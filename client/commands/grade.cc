#include <algorithm>
#include <filesystem>

#include "client/commands/commands.h"
#include "client/grade/feedback.h"
#include "client/grade/mark_sheet.h"
#include "client/grade/source_text.h"
#include "client/grade/student_program.h"
#include "client/report/terminal.h"
#include "client/transfer/packages.h"
#include "services/base/reasons.h"
#include "services/base/status.h"

namespace juiz::client {
namespace {

// A program to judge, and the row that its result goes to.
struct HandedIn {
  v1::Source source;
  size_t row;
};

bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code error;
  return equivalent(a, b, error);
}

// An output may be new in the class's folder, but may not take a student's place or lie among a
// student's files.
absl::Status CheckOutsideStudents(const std::string& output, const std::string& folder) {
  if (output.empty()) return absl::OkStatus();
  std::error_code error;
  const std::filesystem::path top = std::filesystem::canonical(folder, error);
  const std::filesystem::path inner =
      weakly_canonical(std::filesystem::absolute(output, error), error).lexically_relative(top);
  if (inner.empty() || *inner.begin() == "..") return absl::OkStatus();
  const std::filesystem::path entry = top / *inner.begin();
  if (!exists(entry, error) || IsMarkSheet(entry) || IsFeedbackFolder(entry))
    return absl::OkStatus();
  return absl::InvalidArgumentError(Printable(output) +
                                    " is among the students' files; name another place");
}

absl::Status PrepareOutputs(const GradeArguments& arguments) {
  JUIZ_RETURN_IF_ERROR(CheckOutsideStudents(arguments.csv_file, arguments.folder));
  JUIZ_RETURN_IF_ERROR(CheckOutsideStudents(arguments.feedback_folder, arguments.folder));
  if (!arguments.feedback_folder.empty())
    JUIZ_RETURN_IF_ERROR(MakeFeedbackFolder(arguments.feedback_folder));
  return arguments.csv_file.empty() ? absl::OkStatus() : CheckSheetPath(arguments.csv_file);
}

// Adds a row for each student, and gives the programs of those that have one.
absl::StatusOr<std::vector<HandedIn>> ReadClass(const GradeArguments& arguments,
                                                std::vector<StudentMark>& marks) {
  const auto is_teachers = [&](const std::filesystem::path& path) {
    const auto is_it = [&](const std::string& other) { return IsSameFile(path, other); };
    return IsMarkSheet(path) || IsFeedbackFolder(path) ||
           (IsPath(arguments.problem) && is_it(arguments.problem)) ||
           std::ranges::any_of(arguments.checking.checker.paths, is_it);
  };
  JUIZ_ASSIGN_OR_RETURN(const Roster roster,
                        ListStudents(arguments.folder, arguments.names, is_teachers));
  bool main_found = arguments.main_file.empty();
  std::vector<HandedIn> programs;
  for (const Student& student : roster.students) {
    StudentMark& mark =
        marks.emplace_back(StudentMark{.name = Printable(student.name), .id = student.id});
    absl::StatusOr<StudentProgram> program = ReadProgram(student, arguments.main_file);
    if (!program.ok()) {
      mark.Withhold(Exit::kFailed, program.status().message());
      continue;
    }
    mark.file = Printable(program->origin);
    if (!program->choice.empty()) mark.doubt = "check the files: " + program->choice;
    main_found |= program->has_main_name;
    program->source.set_language(Printable(arguments.language));
    programs.push_back({std::move(program->source), marks.size() - 1});
  }
  if (!main_found)
    Warn("--main " + Quoted(arguments.main_file, 200) + " names none of the files that are judged");
  return programs;
}

// Puts the server's refusal of a program in its row. Returns it if the command's own arguments may
// be the cause.
absl::Status TakeRefusal(const v1::EvaluateError& error, const v1::Source& source,
                         StudentMark& mark) {
  const absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  const std::string& name = source.files(0).name();
  if (error.reason() == reason::kLanguageUnclear && source.language().empty() &&
      KindOfSource(name) == SourceKind::kOther) {
    mark.Withhold(Exit::kFailed, "cannot tell the language of " + Quoted(name, 200));
    return absl::OkStatus();
  }
  mark.Withhold(absl::IsInvalidArgument(status) ? Exit::kFailed : Exit::kJudgeFailed,
                error.message());
  return absl::IsInvalidArgument(status) ? status : absl::OkStatus();
}

// Judges all the programs on one stream. `any_started` tells a call that failed midway from one
// that could do nothing.
absl::Status JudgeClass(Connection& connection, v1::EvaluateRequest request,
                        const std::vector<HandedIn>& programs, std::vector<StudentMark>& marks,
                        bool& any_started) {
  if (programs.empty()) return absl::OkStatus();
  ProgressLine progress(ProgressLine::Fallback::kLog);
  size_t done = 0;
  absl::Status refusal;
  JUIZ_RETURN_IF_ERROR(connection.Evaluate(
      [&](Send<v1::EvaluateRequest> send, const Cancellation&) {
        for (const HandedIn& program : programs) {
          *request.mutable_start()->mutable_source() = program.source;
          if (!send(request)) break;
        }
        return absl::OkStatus();
      },
      [&](const v1::EvaluateResponse& response) {
        if (response.program_index() >= programs.size())
          return absl::InternalError("the server spoke of a program that was not sent");
        const HandedIn& program = programs[response.program_index()];
        StudentMark& mark = marks[program.row];
        mark.Take(response);
        if (response.has_error())
          refusal.Update(TakeRefusal(response.error(), program.source, mark));
        any_started |= response.has_started();
        done += response.has_summary() || response.has_error();
        progress.Show(absl::StrCat(done, " of ", Counted(programs.size(), "program"), " judged"));
        return absl::OkStatus();
      }));
  return any_started ? absl::OkStatus() : refusal;
}

}  // namespace

absl::StatusOr<Exit> Grade(const Session& session, const GradeArguments& arguments) {
  std::vector<StudentMark> marks;
  JUIZ_ASSIGN_OR_RETURN(const std::vector<HandedIn> programs, ReadClass(arguments, marks));
  v1::EvaluateRequest request;
  v1::EvaluateStart& start = *request.mutable_start();
  JUIZ_RETURN_IF_ERROR(ReadChecking(arguments.checking, start));
  JUIZ_RETURN_IF_ERROR(PrepareOutputs(arguments));
  JUIZ_ASSIGN_OR_RETURN(const std::string name,
                        ResolveProblem(session.connection, arguments.problem));
  // The whole class is held to one version, even if another is imported meanwhile.
  JUIZ_ASSIGN_OR_RETURN(const v1::Problem problem, session.connection.GetProblem(name));
  start.set_problem(problem.version().empty() ? name : "@" + problem.version());
  *start.mutable_limits() = arguments.limits;
  start.set_problem_tests(true);
  start.set_many_programs(true);
  start.set_partial_credit(true);
  start.set_return_failures(!arguments.feedback_folder.empty());

  bool any_started = false;
  absl::Status status = JudgeClass(session.connection, request, programs, marks, any_started);
  if (!status.ok() && !any_started) return status;
  Exit exit = Exit::kDone;
  for (StudentMark& mark : marks) {
    if (!mark.is_settled()) mark.Withhold(Exit::kJudgeFailed, "judging stopped before its end");
    exit = std::max(exit, mark.exit);
  }
  // The files come first, since a closed pipe would end the program while it prints.
  if (!arguments.csv_file.empty())
    status.Update(Unusable(WriteFile(arguments.csv_file, MarksAsCsv(marks))));
  if (!arguments.feedback_folder.empty())
    status.Update(WriteFeedback(arguments.feedback_folder, marks));
  session.json ? PrintMarksAsJson(marks) : PrintMarks(marks);
  JUIZ_RETURN_IF_ERROR(status);
  return exit;
}

}  // namespace juiz::client
