#include "client/grade/mark_sheet.h"

#include <fcntl.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "client/report/terminal.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/base/status.h"

namespace juiz::client {
namespace {

constexpr absl::string_view kSheetHeader =
    "\xEF\xBB\xBFname,id,score,max_score,percent,passed,total,verdict,file,note\r\n";

std::string VerdictOfRow(const StudentMark& mark) {
  return mark.verdict == v1::VERDICT_UNSPECIFIED ? "not judged" : VerdictName(mark.verdict);
}

// An apostrophe keeps a spreadsheet from taking the text for a formula. Where the locale's
// separator is the semicolon, a cell begins after each of those too.
std::string TextCell(const std::string& text) {
  std::string cell;
  bool begins = true;
  for (const char c : text) {
    if (begins && absl::StrContains("=+-@", c)) cell += '\'';
    begins = c == ';' || (begins && (c == ' ' || c == '"'));
    cell += c;
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
}

// The five cells from `score` to `total`.
std::string ScoreCells(const StudentMark& mark) {
  if (!mark.summary) return ",,,,";
  const double score = mark.summary->score();
  const double most = mark.summary->max_score();
  return absl::StrCat(FormatScore(score), ",", most == 0 ? "" : FormatScore(most), ",",
                      most == 0 ? "" : FormatScore(std::round(score / most * 1e4) / 100), ",",
                      mark.summary->passed(), ",", mark.summary->total());
}

}  // namespace

void PrintMarks(const std::vector<StudentMark>& marks) {
  std::vector<std::vector<std::string>> rows = {{"name", "score", "passed", "result"}};
  size_t scored = 0;
  for (const StudentMark& mark : marks) {
    const std::string name = mark.id.empty() ? mark.name : mark.name + " (" + mark.id + ")";
    if (!mark.summary) {
      const std::string verdict = VerdictOfRow(mark);
      const std::string why =
          mark.note.starts_with(verdict) ? mark.note.substr(verdict.size()) : ": " + mark.note;
      rows.push_back({name, "", "", Paint(Colour::kYellow, verdict) + why});
      continue;
    }
    ++scored;
    const bool plain = mark.note.empty() || mark.verdict == v1::VERDICT_ACCEPTED;
    rows.push_back({name, mark.ScoreText(),
                    absl::StrCat(mark.summary->passed(), "/", mark.summary->total()),
                    plain ? PaintedVerdict(mark.verdict) : Paint(Colour::kRed, mark.note)});
    if (!mark.doubt.empty()) rows.back().back() += "; " + Paint(Colour::kYellow, mark.doubt);
  }
  PrintTable("lrrl", rows);
  std::cout << '\n' << scored << " of " << Counted(marks.size(), "student") << " marked\n";
}

void PrintMarksAsJson(const std::vector<StudentMark>& marks) {
  using Line = nlohmann::ordered_json;
  for (const StudentMark& mark : marks) {
    const v1::Summary summary = mark.summary.value_or(v1::Summary());
    const auto figure = [&](auto value) { return mark.summary ? Line(value) : Line(); };
    const Line line = {{"name", mark.name},
                       {"id", mark.id},
                       {"score", figure(summary.score())},
                       {"maxScore", figure(summary.max_score())},
                       {"passed", figure(summary.passed())},
                       {"total", figure(summary.total())},
                       {"verdict", v1::Verdict_Name(mark.verdict)},
                       {"file", mark.file},
                       {"note", mark.WholeNote()}};
    std::cout << line.dump() << '\n';
  }
}

std::string MarksAsCsv(const std::vector<StudentMark>& marks) {
  std::string csv(kSheetHeader);
  for (const StudentMark& mark : marks) {
    absl::StrAppend(&csv, TextCell(mark.name), ",", mark.id, ",", ScoreCells(mark), ",",
                    VerdictOfRow(mark), ",", TextCell(mark.file), ",", TextCell(mark.WholeNote()),
                    "\r\n");
  }
  return csv;
}

bool IsMarkSheet(const std::filesystem::path& path) {
  if (std::error_code error; !is_regular_file(path, error)) return false;
  std::string start(kSheetHeader.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == kSheetHeader;
}

absl::Status CheckSheetPath(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_regular_file(path, error) && !fs::is_empty(path, error) && !IsMarkSheet(path)) {
    return absl::InvalidArgumentError(
        Printable(path) + " is not a sheet that juiz wrote, and would be lost; name another file");
  }
  if (fs::is_fifo(path, error)) return absl::OkStatus();
  if (fs::exists(fs::symlink_status(path, error))) return Unusable(Open(path, O_WRONLY).status());
  JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(path, "")));
  fs::remove(path, error);
  return absl::OkStatus();
}

}  // namespace juiz::client
