// Reading generators/generators.yaml.

#include "services/problem/test_plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/problem/packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<TestPlan> TryPlan(const std::string& yaml, const Files& more = {}) {
  return ReadTestPlan(PackageOf(With({{kTestPlanPath, yaml}, {"generators/gen.py", ""}}, more)),
                      BuiltInLanguages());
}

// A plan whose `secret` has these keys.
TestPlan SecretPlan(const std::string& keys, const Files& more = {}) {
  return Must(TryPlan("data: {secret: {" + keys + "}}", more));
}

Words PlannedNames(const TestPlan& plan) {
  Words names;
  for (const PlannedTest& test : plan.tests) names.push_back(test.name);
  return names;
}

Words PlannedCommands(const TestPlan& plan) {
  Words commands;
  for (const PlannedTest& test : plan.tests)
    commands.push_back(absl::StrJoin(test.Arguments(0), "|"));
  return commands;
}

// The numbers are those that BAPCtools passes for the same commands.
TEST(TestPlan, ASeedDependsOnTheCommandTheCountAndTheSalt) {
  const TestPlan plan = Must(TryPlan(R"(
data:
  secret:
    data:
      a: gen.py {seed}
      b: gen.py {seed:2}
      c: {generate: "gen.py {seed}", count: 2}
      d: {generate: "gen.py {seed}", random_salt: salt}
      e: {generate: "gen.py {seed} {count}", count: [3]})"));
  EXPECT_THAT(PlannedCommands(plan), ElementsAre("217127397", "2062743239", "217127397",
                                                 "572865363", "888493338", "872590049|3"));
  EXPECT_THAT(plan.tests[0].Arguments(1), ElementsAre("217127398"));
}

TEST(TestPlan, TestsAreNumberedThroughThePlanAndFoldersWithinTheirParent) {
  EXPECT_THAT(PlannedNames(Must(TryPlan(R"(
data:
  secret:
    data:
      - small:
          data:
            - "": gen.py
            - many: {generate: gen.py, count: 7..=14}
      - large: {data: {b: gen.py, a: gen.py}}
  sample:
    data:
      - first: {in: "1"})"))),
              ElementsAre("sample/01-first", "secret/1-small/02", "secret/1-small/03-many-07",
                          "secret/1-small/04-many-08", "secret/1-small/05-many-09",
                          "secret/1-small/06-many-10", "secret/1-small/07-many-11",
                          "secret/1-small/08-many-12", "secret/1-small/09-many-13",
                          "secret/1-small/10-many-14", "secret/2-large/a", "secret/2-large/b"));
}

TEST(TestPlan, ACommandIsSplitAsInAShellAndNothingIsExpanded) {
  const TestPlan plan = Must(TryPlan(R"(
data:
  secret:
    data:
      a: gen.py 'a  b' "c\"d" e\ f '' $HOME * {name} {{most}})",
                                     {{"problem.yaml", "constants: {most: 9}"}}));
  EXPECT_THAT(PlannedCommands(plan), ElementsAre("a  b|c\"d|e f||$HOME|*|testcase|9"));
}

TEST(TestPlan, AFolderIncludesEarlierTestsOnce) {
  const TestPlan plan = SecretPlan(
      "data: {g1: {data: {a: gen.py}}, g2: {include: [g1], data: {b: gen.py 2}},"
      " g3: {include: [g1, g2]}}");
  EXPECT_THAT(PlannedNames(plan), ElementsAre("secret/g1/a", "secret/g2/b", "secret/g2/a",
                                              "secret/g3/a", "secret/g3/b"));
  EXPECT_EQ(plan.tests[3].original, 0);
}

TEST(TestPlan, TextsAndSettingsBecomeFiles) {
  const TestPlan plan = SecretPlan(
      "test_group.yaml: {args: ['1', 2]}, data: {a: {in: 1 2, ans: ''}, b: {copy: m/b, ans: x}}",
      {{"generators/m/b.in", "kept"}, {"generators/m/b.ans", "replaced"}});
  const auto text = [](const PackageFile& file) { return Must(file.content.ReadAll()); };
  EXPECT_EQ(text(plan.settings.at("data/secret/test_group.yaml")), "args:\n  - \"1\"\n  - 2\n");
  EXPECT_EQ(text(plan.tests[0].files.at(".in")), "1 2\n");
  EXPECT_EQ(text(plan.tests[0].files.at(".ans")), "");
  EXPECT_EQ(text(plan.tests[1].files.at(".in")), "kept");
  EXPECT_EQ(text(plan.tests[1].files.at(".ans")), "x\n");
}

TEST(TestPlan, TheSchemaIsAGeneratorUnlessAProgramHasItsName) {
  const TestPlan plan =
      SecretPlan("data: {a: {generate: schema, count: 3}, b: schema --seed 4 --group g}");
  std::vector<uint32_t> sizes;
  for (const PlannedTest& test : plan.tests) {
    const v1::Inputs inputs = test.from_schema.value_or(v1::Inputs());
    if (inputs.has_size()) sizes.push_back(inputs.size());
  }
  EXPECT_THAT(sizes, ElementsAre(0, 50, 100));
  EXPECT_EQ(plan.tests[3].from_schema.value_or(v1::Inputs()).seed(), 4);
  EXPECT_EQ(SecretPlan("data: {a: schema}", {{"generators/schema/main.py", ""}}).tests[0].generator,
            "generators/schema");
}

TEST(TestPlan, AFaultIsRefusedByName) {
  const std::pair<std::string, std::string> faults[] = {
      {"data: {a: missing.py}", "secret/a: there is no program \"generators/missing.py\""},
      {"data: {a: ../../gen.py}", "there is no program"},
      {"data: {../a: gen.py}", "cannot name a test"},
      {"data: {a: \"gen.py 'x\"}", "never closed"},
      {"data: {a: 'gen.py {seed} {seed:1}'}", "only one {seed}"},
      {"data: {a: {generate: gen.py, count: 101}}", "1 to 100 different numbers"},
      {"data: {a: {generate: gen.py, count: 2}, a-1: gen.py}", "two tests would be named"},
      {"data: {a: gen.py, a: gen.py 1}", "named twice"},
      {"data: {a: {generat: gen.py}}", "secret/a: \"generat\" is no key"},
      {"a: gen.py", "lists its tests under `data`"},
      {"data: {a: {ans: x}}", "it has no input"},
      {"data: {a: {copy: none}}", "generators/none.in"},
      {"data: {a: schema --size 101}", "but not \"--size 101\""},
      {"data: [{a: gen.py, count: 2}]", "indented beneath its name"},
      {"data: {g: {include: [h]}, h: {data: {a: gen.py}}}", "exactly one earlier test"},
      {"solution: a.py, data: {a: gen.py}", "must start with /"},
  };
  for (const auto& [keys, message] : faults) {
    const absl::Status status = TryPlan("data: {secret: {" + keys + "}}").status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << keys;
    EXPECT_THAT(std::string(status.message()), HasSubstr(message)) << keys;
  }
  EXPECT_THAT(TryPlan("data: {secret: &a {data: {b: *a}}}").status().ToString(),
              HasSubstr("nested too deeply"));
}

TEST(TestPlan, APackageWithSomeOfItsTestsIsToldOfTheOthers) {
  const Problem problem = Read({{"problem.yaml", "limits: {time_limit: 1}"},
                                {"data/secret/a.in", ""},
                                {"data/secret/a.ans", ""},
                                {kTestPlanPath, "data: {secret: {data: {a: , b: {in: x}}}}"}});
  EXPECT_THAT(problem.notices, Contains(HasSubstr("lacks 1 of the tests")));
}

}  // namespace
}  // namespace juiz
