#include "client/grade/feedback.h"

#include <map>
#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/report/terminal.h"
#include "services/base/api_limits.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/units.h"

namespace juiz::client {
namespace {

// It lists the files of the last run, one on each line.
constexpr char kFeedbackMark[] = ".juiz-feedback";
constexpr size_t kLongestFeedbackName = 200;

// A name that any system allows, and that is not among `taken` in either case.
std::string FeedbackName(const StudentMark& mark, std::set<std::string>& taken) {
  std::string stem = mark.id.empty() ? mark.name : mark.name + "_" + mark.id;
  if (stem.size() > kLongestFeedbackName) stem.resize(kLongestFeedbackName);
  while (!IsUtf8(stem)) stem.pop_back();
  for (char& c : stem) c = absl::StrContains("/\\:*?\"<>|", c) ? '_' : c;
  if (stem.empty() || stem[0] == '.' || stem[0] == '-') stem.insert(0, "_");
  std::string name = stem + ".txt";
  for (int copy = 2; !taken.insert(absl::AsciiStrToLower(name)).second; ++copy)
    name = absl::StrCat(stem, " (", copy, ").txt");
  return name;
}

std::string FeedbackSection(absl::string_view title, absl::string_view bytes) {
  std::string text = PrintableLines(
      absl::StrReplaceAll(absl::StripPrefix(bytes, kByteOrderMark), {{"\r\n", "\n"}}));
  if (text.empty()) text = "(nothing)";
  if (!text.ends_with('\n')) text += '\n';
  return absl::StrCat("\n--- ", title,
                      std::ssize(bytes) == kFailedFileBytes ? " (the first 64 KiB)" : "", " ---\n",
                      text);
}

// What a checker told the jury is left out, and so is the cause of a fault that is not the
// student's, since either may give an answer away.
std::string FeedbackText(const StudentMark& mark) {
  std::string text = mark.name + "\n";
  if (!mark.file.empty()) absl::StrAppend(&text, "File: ", mark.file, "\n");
  if (!mark.summary) {
    return absl::StrCat(
        text, "Not marked: ",
        mark.exit == Exit::kFailed ? mark.note : "judging failed, through no fault of the program",
        "\n");
  }
  absl::StrAppend(&text, "Score: ", mark.ScoreText(), "\nPassed: ", mark.summary->passed(), " of ",
                  Counted(mark.summary->total(), "test"), "\n");
  if (mark.verdict == v1::VERDICT_COMPILE_ERROR)
    return text + "\nThe program does not compile.\n" +
           FeedbackSection("Compiler's messages", mark.compile.log());
  if (!mark.first_failure) return text;
  const v1::TestResult& failure = *mark.first_failure;
  absl::StrAppend(&text, "\nFirst failure: ", mark.note, "\n");
  if (!failure.message().empty()) absl::StrAppend(&text, PrintableLines(failure.message()), "\n");
  if (failure.has_input()) text += FeedbackSection("Input", failure.input());
  if (failure.has_answer()) text += FeedbackSection("Expected output", failure.answer());
  text += FeedbackSection("Your output", failure.output());
  const std::string& errors = failure.run().errors();
  return errors.empty() ? text : text + FeedbackSection("Your standard error", errors);
}

}  // namespace

bool IsFeedbackFolder(const std::filesystem::path& path) {
  std::error_code error;
  return exists(path / kFeedbackMark, error);
}

absl::Status MakeFeedbackFolder(const std::filesystem::path& path) {
  if (std::error_code error; exists(path, error) && !IsFeedbackFolder(path) &&
                             !(is_directory(path, error) && is_empty(path, error))) {
    return absl::InvalidArgumentError(
        Printable(path.native()) +
        " holds something other than feedback, which could be lost; name a new folder");
  }
  // Writing the list back shows that the folder can be written to.
  return Unusable(WriteFile(path / kFeedbackMark, ReadFile(path / kFeedbackMark).value_or("")));
}

absl::Status WriteFeedback(const std::filesystem::path& folder,
                           const std::vector<StudentMark>& marks) {
  const std::string earlier = ReadFile(folder / kFeedbackMark).value_or("");
  for (const absl::string_view name : absl::StrSplit(earlier, '\n')) {
    if (!absl::EndsWith(name, ".txt") || absl::StrContains(name, '/')) continue;
    const std::filesystem::path path = folder / std::string(name);
    std::error_code error;
    remove(path, error);
    if (error) return Unusable(ErrnoError(Printable(path.native()), error.value()));
  }
  std::set<std::string> taken;
  std::map<std::string, std::string> texts;
  std::string list;
  for (const StudentMark& mark : marks) {
    const std::string name = FeedbackName(mark, taken);
    texts[name] = FeedbackText(mark);
    absl::StrAppend(&list, name, "\n");
  }
  JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(folder / kFeedbackMark, list)));
  for (const auto& [name, text] : texts)
    JUIZ_RETURN_IF_ERROR(Unusable(WriteFile(folder / name, text)));
  return absl::OkStatus();
}

}  // namespace juiz::client
