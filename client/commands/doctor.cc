#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/commands/commands.h"
#include "client/report/json.h"
#include "client/report/terminal.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

std::string Mark(v1::Finding::Level level) {
  if (level == v1::Finding::LEVEL_OK) return Paint(Colour::kGreen, "ok");
  return level == v1::Finding::LEVEL_WARNING ? Paint(Colour::kYellow, "warning")
                                             : Paint(Colour::kRed, "failure");
}

// Prints the ids after `label`, in lines that fit a terminal.
void PrintIds(absl::string_view label, const std::vector<std::string>& ids) {
  constexpr size_t kWidth = 100;
  if (ids.empty()) return;
  std::string line(label);
  for (const std::string& id : ids) {
    if (line.size() + 1 + id.size() > kWidth) {
      std::cout << line << '\n';
      line = " ";
    }
    line += " " + id;
  }
  std::cout << line << '\n';
}

void Print(const v1::GetCapabilitiesResponse& capabilities) {
  std::cout << "Juiz " << Printable(capabilities.version()) << ", "
            << Counted(capabilities.slots(), "slot") << "\n\n";
  std::vector<std::vector<std::string>> rows;
  for (const v1::Finding& finding : capabilities.findings()) {
    rows.push_back(
        {Mark(finding.level()), Printable(finding.topic()), PrintableLines(finding.detail())});
    if (!finding.remedy().empty()) rows.push_back({"", "", PrintableLines(finding.remedy())});
  }
  PrintTable("lll", rows);
  if (capabilities.languages().empty()) return;

  rows.clear();
  std::vector<std::string> installed;
  std::vector<std::string> lacking;
  for (const v1::Language& language : capabilities.languages()) {
    const std::string id = Printable(language.id());
    if (language.untested()) {
      (language.available() ? installed : lacking).push_back(id);
      continue;
    }
    const std::string extensions = Printable(absl::StrJoin(language.extensions(), " "));
    if (!language.available()) {
      rows.push_back({Paint(Colour::kYellow, "unavailable"), id, extensions,
                      PrintableLines(language.reason())});
      continue;
    }
    const bool warns = !language.notice().empty();
    rows.push_back({Mark(warns ? v1::Finding::LEVEL_WARNING : v1::Finding::LEVEL_OK), id,
                    extensions, PrintableLines(language.version())});
    if (!language.path().empty()) {
      rows.push_back({"", "", "",
                      absl::StrFormat("%s; a run starts in %.1f ms", Printable(language.path()),
                                      1000 * language.start_seconds())});
    }
    if (warns) rows.push_back({"", "", "", PrintableLines(language.notice())});
  }
  std::cout << '\n';
  PrintTable("llll", rows);
  if (installed.empty() && lacking.empty()) return;
  std::cout << '\n';
  PrintIds("Also installed:", installed);
  PrintIds("Missing or broken:", lacking);
  std::cout << "`juiz doctor ID` tests one of these, or says how to install it.\n";
}

}  // namespace

absl::StatusOr<Exit> Doctor(const Session& session, const DoctorArguments& arguments) {
  v1::GetCapabilitiesRequest request;
  for (const std::string& name : arguments.languages) request.add_languages(Printable(name));
  request.set_test_all(arguments.all);
  ProgressLine progress;
  progress.Show("testing the sandbox and the languages");
  JUIZ_ASSIGN_OR_RETURN(const auto capabilities, session.connection.GetCapabilities(request));
  progress.Clear();
  session.json ? PrintJson(capabilities) : Print(capabilities);
  const bool failed = std::ranges::any_of(capabilities.findings(), [](const v1::Finding& finding) {
    return finding.level() == v1::Finding::LEVEL_FAILURE;
  });
  const bool lacks_named = !arguments.languages.empty() &&
                           !std::ranges::all_of(capabilities.languages(), &v1::Language::available);
  return failed || lacks_named ? Exit::kFailed : Exit::kDone;
}

}  // namespace juiz::client
