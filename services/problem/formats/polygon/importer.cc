// Polygon's packages, full and standard.

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "services/base/status.h"
#include "services/problem/formats/formats.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/package_files.h"

namespace juiz {
namespace polygon {
namespace {

absl::StatusOr<std::string> StreamFile(Node judging, const char* key, absl::string_view standard) {
  const std::string name = judging.attribute(key).value();
  if (absl::StrContains(name, '/') || absl::StartsWith(name, ".")) {
    return Refuse(key, " must be a plain file name");
  }
  return name == standard ? "" : name;
}

absl::Status ReadJudging(const Reading& reading) {
  Problem& problem = reading.problem;
  const Node judging = reading.root.child("judging");
  JUIZ_ASSIGN_OR_RETURN(problem.input_file, StreamFile(judging, "input-file", "stdin"));
  JUIZ_ASSIGN_OR_RETURN(problem.output_file, StreamFile(judging, "output-file", "stdout"));
  if (PartnerIn(problem.kind) != nullptr &&
      !(problem.input_file.empty() && problem.output_file.empty())) {
    reading.Notice("input-file and output-file are ignored, as the problem is interactive");
  }
  const Node testset = reading.testset;
  if (!testset) return Refuse("it has no testset");
  int64_t milliseconds = 0;
  if (!absl::SimpleAtoi(testset.child_value("time-limit"), &milliseconds) ||
      !absl::SimpleAtoi(testset.child_value("memory-limit"), &problem.limits.memory_bytes)) {
    return Refuse("time-limit and memory-limit must be whole milliseconds and bytes");
  }
  problem.limits.time = absl::Milliseconds(milliseconds);
  // Polygon has no output limit, but testlib reads no longer file.
  problem.limits.output_bytes = 128 * kMiB;
  return problem.limits.Check();
}

// `text` as it is, if it is not in that encoding.
std::string ToUtf8(std::string text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return text;
  std::string converted(4 * text.size(), '\0');
  char* in = text.data();
  char* out = converted.data();
  size_t unread = text.size();
  size_t room = converted.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  converted.resize(converted.size() - room);
  return unread == 0 ? converted : text;
}

absl::Status Read(const Package& package, const LanguageRegistry& languages, Node root,
                  Problem& problem) {
  if (!root) return Refuse("it holds no <problem>");
  const Node names = root.child("names");
  const Node english = names.find_child_by_attribute("name", "language", "english");
  if (const pugi::xml_attribute title =
          (english ? english : names.child("name")).attribute("value")) {
    // Old packages declare Windows-1251, which pugixml does not convert.
    problem.title =
        ToUtf8(title.value(), root.root().child("xml").attribute("encoding").as_string("UTF-8"));
  }
  Node testset = root.child("judging").find_child_by_attribute("testset", "name", "tests");
  if (!testset) testset = root.child("judging").child("testset");
  const Reading reading{package, languages, root, testset, problem};
  JUIZ_ASSIGN_OR_RETURN(const JuryTraits jury, ReadJuryPrograms(reading));
  JUIZ_RETURN_IF_ERROR(ReadGraders(reading));
  JUIZ_RETURN_IF_ERROR(ReadJudging(reading));
  JUIZ_ASSIGN_OR_RETURN(const TestsByGroup groups, ReadTests(reading, jury));
  std::optional<Code> main = ReadSolutions(reading, groups);
  ReadSelfTests(reading);
  NoticeUnusedParts(reading);

  const bool full = problem.chores.generations.empty() &&
                    std::ranges::all_of(problem.tests, [](const Test& t) { return !!t.answer; });
  problem.format = full ? "Polygon (full)" : "Polygon (standard)";
  if (full) return absl::OkStatus();
  if (!main) {
    return Refuse("some tests have no answer, and there is no main solution to make them; ",
                  "use the full package");
  }
  problem.chores.main_solution = std::move(main);
  return absl::OkStatus();
}

}  // namespace
}  // namespace polygon

absl::Status ImportPolygon(const Package& package, const LanguageRegistry& languages,
                           Problem& problem) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, "problem.xml"));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_declaration, pugi::encoding_utf8);
  if (!parsed) {
    const absl::string_view before = absl::string_view(text).substr(0, parsed.offset);
    return Refuse("problem.xml: line ", std::ranges::count(before, '\n') + 1, ": ",
                  parsed.description());
  }
  return WithContext("problem.xml",
                     polygon::Read(package, languages, document.child("problem"), problem));
}

}  // namespace juiz
