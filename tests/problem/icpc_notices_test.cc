#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/problem/icpc_packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Icpc, WhatIsMistypedOrMisplacedIsNamed) {
  const Problem problem = Read(With(Small("memory: 64\nlimits: {timelimit: 5}"),
                                    {{"data/secret/testdata.yaml", "on_rejection: break"},
                                     {"data/secret/2.IN", ""},
                                     {"data/secret/3.ans", ""},
                                     {"data/invalid_output/1.in", ""}}));
  EXPECT_THAT(
      problem.notices,
      ElementsAre(HasSubstr("\"memory\""), HasSubstr("\"timelimit\""),
                  HasSubstr("\"on_rejection\""), HasSubstr("2.IN"), HasSubstr("3.ans"),
                  HasSubstr("data/invalid_output/1.ans is missing"), HasSubstr("is the default")));
  const Files ini = {{"domjudge-problem.ini", "TimeLimit\t=\t'2.5' ; seconds\r\n"},
                     {"submissions/accepted/a.c", ""}};
  EXPECT_EQ(Read(With(Small(), ini)).limits.time, absl::Seconds(2.5));
}

// Its submission keeps away the notice of a default time limit.
std::vector<std::string> IcpcNoticesOf(const Files& files) {
  return Read(With(files, {{"submissions/accepted/a.c", ""}})).notices;
}

TEST(IcpcNotices, WhatIsFollowedOrHarmlessGetsNone) {
  EXPECT_THAT(IcpcNoticesOf(With(Modern("uuid: x\nallow_file_writing: true\nembargo_until:\n"
                                        "limits: {time_limit: 0.3, time_resolution: 0.1}"),
                                 {{".timelimit", "0.3"},
                                  {"domjudge-problem.ini", "points=1\nallow_judge=true\ncolor=red"},
                                  {"input_validators/v.py", ""},
                                  {"data/sample/1.yaml", "full_feedback: true\ndescription: easy"},
                                  {"data/secret/test_group.yaml",
                                   "full_feedback: false\ninput_validator_args: {v: [a]}"},
                                  {"submissions/submissions.yaml", "rejected: {authors: me}"}})),
              IsEmpty());
}

TEST(IcpcNotices, AKeyThatManyTestsHaveGetsOne) {
  EXPECT_THAT(IcpcNoticesOf(With(Modern(), {{"data/sample/1.yaml", "output_args: [a]"},
                                            {"data/secret/1.yaml", "output_args: [b]"}})),
              ElementsAre("data/sample/1.yaml: the unknown key \"output_args\" is passed over"));
}

TEST(IcpcNotices, EachThingThatIsNotFollowedIsNamed) {
  const auto legacy = [](const char* path, const char* text) {
    return With(Small(), {{path, text}});
  };
  const auto modern = [](const char* path, const char* text) {
    return With(Modern(), {{path, text}});
  };
  const char* const group = "data/secret/test_group.yaml";
  const char* const testdata = "data/testdata.yaml";
  const char* const rules = "submissions/submissions.yaml";
  const std::pair<Files, const char*> cases[] = {
      {Modern("allow_file_writing: false"), "allow_file_writing is passed over"},
      {Modern("embargo_until: 2040-01-01"), "embargo_until is passed over"},
      {Modern("constants: [1]"), "constants is passed over"},
      {Modern("type: [pass-fail, scoring]"), "taken as scoring"},
      {Modern("grading: {accept_score: 2}"), "grading is passed over"},
      {Modern("limits: {time_multiplier: 3}"), "this version has time_multipliers"},
      {Modern("limits: {time_multipliers: 3}"), "must hold keys and values"},
      {Modern("limits: {time_multipliers: {ac: 3}}"), "unknown key \"ac\""},
      {Modern("limits: {time_multipliers: {time_limit_to_tle: 30}}"), "10 is used"},
      {Modern("limits: {time_limit: 1, time_multipliers: {ac_to_time_limit: x}}"), "2 is used"},
      {Modern("limits: {time_limit: 1.5, time_resolution: 1}"), "multiple of time_resolution"},
      {Modern("limits: {output: 1}"), "only the standard output"},
      {Small("limits: {time_multipliers: {}}"), "this version has time_multiplier and"},
      {Small("limits: {code: 1}"), "the judge has its own"},
      {Small("grading: {show_test_data_groups: false}"), "always shown"},
      {Small("validation: score"), "scores do not count"},
      {With(Small("limits: {output: 1}"), {{"data/secret/1.ans", std::string(kMiB + 1, 'a')}}),
       "longer than the output limit"},
      {modern(group, "full_feedback: true"), "full_feedback is passed over"},
      {modern(group, "on_reject: continue"), "a key of testdata.yaml"},
      {modern(group, "max_score: 5"), "type is not \"scoring\""},
      {modern(group, "static_validation_score: 5"), "no static validator"},
      {modern(group, "input_validator_args: {gone: [a]}"), "\"gone\" names no validator"},
      {modern(group, "output_validator_args: [float_tolerance, 1, float_tolerance, 2]"),
       "the last one counts"},
      {With(Modern("type: scoring"), {{"data/sample/test_group.yaml", "max_score: 5"}}),
       "only data/secret"},
      {modern("data/secret/1.yaml", "hint: think"), "hints are not shown"},
      {modern("data/secret/test_group.yml", ""), "unless it is test_group.yaml"},
      {modern("output_validators/v.cc", ""), "has no such folder"},
      {modern("answer_validators/v.cc", ""), "answer_validators/ is passed over"},
      {modern("include/cppgmp/a.h", ""), "no language by that code"},
      {modern("include/python3/grader.py", ""), "start at include/python3/grader.py"},
      {modern(rules, "acepted: {}"), "\"acepted\" matches no submission"},
      {modern(rules, "accepted: AC"), "must hold keys and values"},
      {modern(rules, "accepted: {sample: {allowed: [AC]}}"), "unknown key \"allowed\""},
      {modern(rules, "accepted: {use_for_time_limit: both}"), "false, lower or upper"},
      {modern(rules, "accepted/a.c: {entrypoint: b.c}"), "names nothing"},
      {With(modern(rules, "odd: {authors: me}"), {{"submissions/odd/a.c", ""}}), "for no verdict"},
      {legacy(rules, ""), "only in version 2025-09"},
      {legacy(testdata, "max_score: 5"), "a key of test_group.yaml"},
      {legacy(testdata, "accept_score: 5"), "type is not \"scoring\""},
      {legacy(testdata, "grading: mine"), "default or custom"},
      {legacy(testdata, "grader_flags: ignore_sample"), "a failed sample ends the judging"},
      {legacy("data/secret/1.yaml", ""), "the legacy format has none"},
      {legacy("data/secret/1.hint", ""), "hints are not shown"},
      {legacy("data/secret/a/testdata.yaml", ""), "has no tests"},
      {With(legacy("data/secret/2.in", ""), {{"data/secret/2.out", ""}}), "taken as the answer"},
      {legacy("domjudge-problem.ini", "points=3"), "\"points\" is passed over"},
      {With(Small("limits: {time_limit: 2}"), {{".timelimit", "3"}}), "2 s is used"},
  };
  for (const auto& [files, notice] : cases) {
    EXPECT_THAT(IcpcNoticesOf(files), Contains(HasSubstr(notice)));
  }
}

}  // namespace
}  // namespace juiz
