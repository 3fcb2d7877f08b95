// `juiz verify`.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "client/commands.h"
#include "client/html_report.h"
#include "client/json.h"
#include "client/package_sender.h"
#include "client/terminal.h"
#include "client/verification.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/testset/package_marks.h"

namespace juiz::client {
namespace {

namespace fs = std::filesystem;

// The outermost packages in `folder`, which may be one itself, and the archives outside them.
void FindPackages(const fs::path& folder, std::vector<std::string>& found) {
  std::error_code error;
  if (std::ranges::any_of(kPackageMarks, [&](const auto& mark) {
        return fs::exists(folder / mark.first, error);
      })) {
    found.push_back(folder);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().native().starts_with('.')) continue;
    if (entry.is_directory(error) && !entry.is_symlink(error)) {
      FindPackages(entry.path(), found);
    } else if (absl::AsciiStrToLower(entry.path().extension().native()) == ".zip") {
      found.push_back(entry.path());
    }
  }
}

std::vector<std::string> ProblemsOf(const std::string& argument) {
  std::vector<std::string> found;
  if (argument.find_first_of("/.") != argument.npos) FindPackages(argument, found);
  if (found.empty()) found.push_back(argument);
  std::ranges::sort(found, NaturalLess);
  return found;
}

std::vector<std::string> Row(const v1::SubmissionCheck& check,
                             const std::vector<std::string>& groups) {
  std::vector<std::string> row = {Printable(check.name()), Printable(check.label())};
  if (check.agreement() == v1::AGREEMENT_SKIPPED) {
    row.push_back(Paint(Colour::kYellow, "skipped"));
    return row;
  }
  row.push_back(PaintedVerdict(check.summary().verdict()));
  for (const std::string& name : groups) {
    const v1::GroupResult* group = FindGroup(check, name);
    row.push_back(group == nullptr ? "" : Abbreviation(group->verdict()));
  }
  row.insert(row.end(), {absl::StrCat(check.summary().score()), FormatTime(check.worst_seconds()),
                         Margin(check)});
  if (check.agreement() == v1::AGREEMENT_MISMATCH) row.push_back(Paint(Colour::kRed, "mismatch"));
  return row;
}

void PrintDetail(const std::string& text) {
  std::cout << "    " << Indent(PrintableLines(text), "    ") << '\n';
}

void Print(const Verification& one) {
  std::cout << Printable(one.name) << ": ";
  if (!one.error.empty()) {
    std::cout << Paint(Colour::kRed, "not verified") << '\n';
    return PrintDetail(one.error);
  }
  std::cout << Printable(Headline(one.problem)) << '\n';
  for (const v1::DataCheck& check : one.data) {
    std::cout << Printable(Describe(check)) << '\n';
    for (const v1::TestResult& failure : check.failures()) PrintDetail(Describe(failure));
  }

  const std::vector<std::string> groups = one.Groups();
  std::vector<std::vector<std::string>> rows = {{"submission", "expected", "verdict"}};
  for (const std::string& group : groups) rows[0].push_back(Printable(ShortGroupName(group)));
  rows[0].insert(rows[0].end(), {"score", "worst", "margin"});
  for (const v1::SubmissionCheck& check : one.submissions) rows.push_back(Row(check, groups));
  if (rows.size() > 1) PrintTable(std::string(3 + groups.size(), 'l') + "rrrl", rows);

  for (const v1::SubmissionCheck& check : one.submissions) {
    if (check.agreement() == v1::AGREEMENT_MATCH) continue;
    std::cout << Printable(check.name()) << ":\n";
    PrintDetail(check.message());
    if (check.has_first_failure()) PrintDetail(Describe(check.first_failure()));
  }
  std::cout << Paint(one.ok() ? Colour::kGreen : Colour::kRed, Conclusion(one.summary)) << '\n';
}

absl::Status VerifyOne(Connection& connection, const std::string& problem, bool json,
                       Verification& one) {
  JUIZ_ASSIGN_OR_RETURN(const std::string name, ResolveProblem(connection, problem));
  ProgressLine progress;
  return connection.Verify(name, [&](const v1::VerifyResponse& response) {
    if (response.has_progress()) {
      progress.Show(Printable(absl::StrCat(one.name, ": ", response.progress())));
    } else {
      one.Add(response);
      progress.Clear();
      if (json) PrintJson(response);
    }
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<Exit> Verify(Connection& connection, const Arguments& arguments) {
  const std::vector<std::string> problems = ProblemsOf(arguments.problem);
  const bool several = problems.size() > 1;
  std::vector<Verification> all;
  for (const std::string& problem : problems) {
    Verification& one = all.emplace_back();
    one.name = several ? fs::path(problem).lexically_relative(arguments.problem).native() : problem;
    const absl::Status status = VerifyOne(connection, problem, arguments.json, one);
    // One package that cannot be read does not hold up the rest of a contest.
    if (!several || !(absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status))) {
      JUIZ_RETURN_IF_ERROR(status);
    }
    one.error = std::string(status.message());
    if (!arguments.json) {
      Print(one);
      std::cout << (several ? "\n" : "") << std::flush;
    } else if (!status.ok()) {
      Warn(PrintableLines(one.error));
    }
  }

  if (arguments.json) {
    PrintJson(Total(all));
  } else if (several) {
    std::cout << Conclusion(all) << '\n';
  }
  if (!arguments.html_file.empty()) {
    const std::string page = RenderHtml(PackageName(arguments.problem), all);
    JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(arguments.html_file, page)));
  }
  return Total(all).ok() ? Exit::kDone : Exit::kFailed;
}

}  // namespace juiz::client
