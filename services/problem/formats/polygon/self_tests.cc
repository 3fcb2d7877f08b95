// The tests with which a Polygon package tries its checker and its validators.

#include <map>

#include "absl/strings/str_format.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/package_files.h"

namespace juiz::polygon {
namespace {

absl::StatusOr<Content> FileOfTest(const Reading& reading, Node testset, const char* pattern,
                                   int number) {
  JUIZ_ASSIGN_OR_RETURN(const std::string path, PathOf(testset.child_value(pattern), number));
  JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(reading.package, path));
  return file->content;
}

// `program` is the <checker> or the <validator>, and `node` is its test of this number.
absl::Status AddSelfTest(const Reading& reading, Node program, Node node, int number) {
  const bool is_checker = absl::string_view(program.name()) == "checker";
  using Verdicts = std::map<std::string, v1::Verdict>;
  const Verdicts verdicts =
      is_checker
          ? Verdicts{{"ok", v1::VERDICT_ACCEPTED},
                     {"wrong-answer", v1::VERDICT_WRONG_ANSWER},
                     {"presentation-error", v1::VERDICT_PRESENTATION_ERROR},
                     {"crashed", v1::VERDICT_JUDGE_ERROR}}
          : Verdicts{{"valid", v1::VERDICT_ACCEPTED}, {"invalid", v1::VERDICT_INVALID_INPUT}};
  const std::string verdict = node.attribute("verdict").value();
  if (!verdicts.contains(verdict)) return Refuse("its verdict is ", Quoted(verdict));
  if (verdict == "valid" && reading.problem.validators.size() > 1)
    return Refuse("it need not be valid for the other validators");

  const Node testset = program.child("testset");
  SelfTest own{.test = {.name = absl::StrFormat("%s/%02d", program.name(), number)},
               .permitted = {verdicts.at(verdict)}};
  JUIZ_ASSIGN_OR_RETURN(own.test.input, FileOfTest(reading, testset, "input-path-pattern", number));
  if (is_checker) {
    JUIZ_ASSIGN_OR_RETURN(own.output, FileOfTest(reading, testset, "output-path-pattern", number));
    JUIZ_ASSIGN_OR_RETURN(own.test.answer,
                          FileOfTest(reading, testset, "answer-path-pattern", number));
  } else if (node.attribute("testset") || node.attribute("group")) {
    const Words arguments =
        GroupArguments(node.attribute("testset").value(), node.attribute("group").value());
    SpendMemory(arguments);
    own.test.settings =
        std::make_shared<TestSettings>(TestSettings{.validator_arguments = {{"", arguments}}});
  }
  SpendMemory(sizeof(SelfTest));
  reading.problem.self_tests.push_back(std::move(own));
  return absl::OkStatus();
}

void AddSelfTests(const Reading& reading, Node program) {
  int number = 0;
  for (const Node node : program.child("testset").child("tests").children("test")) {
    const absl::Status status = AddSelfTest(reading, program, node, ++number);
    if (status.ok()) continue;
    reading.Notice("the ", program.name(), "'s own test ", number,
                   " is passed over: ", status.message());
  }
}

}  // namespace

void ReadSelfTests(const Reading& reading) {
  const Node assets = reading.root.child("assets");
  AddSelfTests(reading, assets.child("checker"));
  for (const Node list : {assets, assets.child("validators")}) {
    for (const Node validator : list.children("validator")) AddSelfTests(reading, validator);
  }
}

}  // namespace juiz::polygon
