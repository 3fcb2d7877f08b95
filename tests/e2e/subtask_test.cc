// A schema's groups, strict validation and the largest inputs, through the commands.

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class Subtasks : public WithFiles {
 protected:
  Subtasks() {
    Write("p/problem.yaml",
          "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 2}\n");
    Write("p/schema.proto", R"x(syntax = "proto3";
import "juiz/v1/options.proto";
message Input {
  option (juiz.v1.layout) = {lines: ["#v", "v"]};
  option (juiz.v1.group) = {name: "small", require: "#v <= 3 && max(v) <= 9"};
  option (juiz.v1.group) = {name: "unused", require: "#v == 1"};
  repeated int32 v = 1 [(juiz.v1.rule) = {min_count: "1", max_count: "3e5", min: "1", max: "1e9"}];
})x");
    Write("p/submissions/accepted/sum.py", "input()\nprint(sum(map(int, input().split())))");
    AddTest("small/1", "2\n4 9\n", "13\n");
    AddTest("large/1", "1\n10\n", "10\n");
    for (const std::string group : {"small", "large"})
      Write("p/data/secret/" + group + "/test_group.yaml", "max_score: 50\n");
  }

  void AddTest(const std::string& name, const std::string& input, const std::string& answer) const {
    Write("p/data/secret/" + name + ".in", input);
    Write("p/data/secret/" + name + ".ans", answer);
  }

  const std::string problem_ = Path("p");
};

TEST_F(Subtasks, EachTestIsHeldToTheRulesOfItsGroups) {
  const Finished valid = RunJuiz({"validate", problem_});
  EXPECT_EQ(valid.status, 0) << valid.err;
  EXPECT_THAT(valid.out, HasSubstr("in the group small, no test is at the limit of #v <= 3"));
  EXPECT_THAT(valid.out, HasSubstr("no test is in the group unused"));
  EXPECT_THAT(valid.out, Not(HasSubstr("max(v)")));

  // An equal test stands in both groups, and runs once.
  AddTest("small/2", "1\n10\n", "10\n");
  for (const char* command : {"validate", "verify"}) {
    const Finished run = RunJuiz({command, problem_});
    EXPECT_EQ(run.status, 1) << command;
    EXPECT_THAT(run.out, HasSubstr("of the group small: max(v) is 10")) << command;
  }
}

TEST_F(Subtasks, GenAndStressKeepToAGroup) {
  EXPECT_THAT(RunJuiz({"gen", problem_, "--group", "small", "--size", "100"}).out,
              testing::MatchesRegex("3\n[1-9] [1-9] [1-9]\n"));
  EXPECT_THAT(RunJuiz({"gen", problem_, "--group", "tiny"}).err, HasSubstr("it has small, unused"));
  const std::string three = Write("three.py", "input()\nprint(sum(map(int, input().split()[:3])))");
  EXPECT_EQ(
      RunJuiz({"stress", problem_, "--source", three, "--group", "small", "--tests", "70"}).status,
      0);
  const Finished failed =
      RunJuiz({"stress", problem_, "--source", Write("one.py", "print(1)"), "--group", "unused"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("--group unused"));
}

TEST_F(Subtasks, TheLimitOnAnInputIsNamedWhenItBites) {
  const Finished whole = RunJuiz({"gen", problem_, "--size", "100"});
  EXPECT_THAT(whole.out, testing::StartsWith("300000\n"));
  EXPECT_EQ(whole.err, "");
  const Finished capped = RunJuiz({"gen", problem_, "--size", "100", "--input-limit", "1"});
  EXPECT_LE(capped.out.size(), 1 << 20);
  EXPECT_THAT(capped.err, HasSubstr("--input-limit raises it"));
}

TEST_F(Subtasks, AStrictValidationSeesTheFileAsItWasSaved) {
  EXPECT_EQ(RunJuiz({"validate", problem_, "--strict"}).status, 0);
  AddTest("large/1", "1\r\n10\r\n", "10\n");
  const std::string marked = Write("marked.in",
                                   "\xEF\xBB\xBF"
                                   "1\n1\n");
  EXPECT_EQ(RunJuiz({"validate", problem_}).status, 0);
  EXPECT_THAT(RunJuiz({"validate", problem_, "--strict"}).out, HasSubstr("carriage return"));
  EXPECT_THAT(RunJuiz({"validate", problem_, marked, "--strict"}).out,
              HasSubstr("byte-order mark"));
}

TEST_F(Subtasks, AnExportsValidatorKeepsTheRulesOfTheGroups) {
  AddTest("small/2", "1\n11\n", "11\n");
  AddTest("large/2", "1\n 12\n", "12\n");
  const Finished run = RunJuiz({"export", problem_, "--format", "icpc", "--out", Path("out")});
  EXPECT_THAT(run.out + run.err, HasSubstr("from_schema.cpp will refuse secret/large/2"));
  const Finished validated = RunJuiz({"validate", Path("out")});
  EXPECT_THAT(validated.out, HasSubstr("2 of 4 valid"));
  EXPECT_THAT(validated.out, HasSubstr("in the group small"));
}

}  // namespace
}  // namespace juiz
