#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "services/problem/chores.h"
#include "services/problem/plugin_package.h"
#include "tests/problem/icpc_packages.h"

namespace juiz {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

TEST(Icpc, LegacyHasKattisDefaultsAndOrder) {
  const Problem problem =
      Read(With(Tests({"sample/1", "secret/2", "secret/10", "secret/g-b/1", "secret/g/1"}),
                {{"submissions/accepted/a.cpp", ""},
                 {"problem_statement/problem.en.tex", "\\problemname{Sums}\n"}}));
  EXPECT_EQ(problem.title, "Sums");
  EXPECT_EQ(problem.format, "ICPC legacy");
  EXPECT_EQ(Outline(problem),
            "all! 100(sample: all! 0(sample/1) secret: all! 100(secret/10 secret/2 "
            "secret/g: all! 0(secret/g/1) secret/g-b: all! 0(secret/g-b/1)))");
  EXPECT_EQ(problem.groups[0].verdict_rule, Group::VerdictRule::kWorstFailure);
  EXPECT_EQ(problem.settings.comparison,
            (Comparison{.kind = Comparison::Kind::kTokens, .ignore_case = true}));
  EXPECT_EQ(problem.limits.memory_bytes, kGiB);
  EXPECT_EQ(problem.chores.timing.value_or(Chores::Timing{}).multiplier, 5);
}

TEST(Icpc, TheTimeLimitIsStatedOrMeasuredOnce) {
  const Files files = With(Small(), {{"submissions/accepted/a.c", ""}});
  Problem measured = Read(files);
  EXPECT_FALSE(IsReady(measured));
  measured.limits.time = absl::Seconds(3);
  measured.language_limits["java"].time = absl::Milliseconds(4500);
  const Problem ready = Read(With(files, {{kLimitsPath, SerializeLimits(measured)}}));
  EXPECT_TRUE(IsReady(ready));
  EXPECT_EQ(ready.limits.time, absl::Seconds(3));
  EXPECT_EQ(ready.language_limits.at("java").time, absl::Milliseconds(4500));

  EXPECT_EQ(Read(With(files, {{".timelimit", "2.5\r\n"}})).limits.time, absl::Seconds(2.5));
  EXPECT_EQ(Read(With(files, {{"domjudge-problem.ini", "color=red\ntimelimit='4'"}})).limits.time,
            absl::Seconds(4));
  EXPECT_THAT(Read(Small()).notices, Contains(HasSubstr("the time limit is the default")));
}

TEST(Icpc, ReadsYamlAsEditorsSaveIt) {
  const Problem problem =
      Read(Small("\xEF\xBB\xBFname: First\r\nname: Last\r\nlimits:\r\n  memory: 64\r\n"));
  EXPECT_EQ(problem.title, "Last");
  EXPECT_EQ(problem.limits.memory_bytes, 64 * kMiB);
}

TEST(Icpc, FlagsAreInheritedAndGoToTheComparisonOrTheChecker) {
  const Files files = With(Small("validator_flags: case_sensitive"),
                           {{"data/secret/testdata.yaml",
                             "output_validator_flags: float_relative_tolerance 1e-3\n"
                             "input_validator_flags: n=5"}});
  const Problem compared = Read(files);
  EXPECT_EQ(compared.tests[0].settings->comparison, Comparison{.kind = Comparison::Kind::kTokens});
  EXPECT_EQ(compared.tests[1].settings->comparison,
            (Comparison{.kind = Comparison::Kind::kTokens, .relative_tolerance = 1e-3}));
  EXPECT_THAT(compared.tests[1].settings->validator_arguments.at(""), ElementsAre("n=5"));

  const Problem checked =
      Read(With(files, {{"problem.yaml", "validation: custom\nvalidator_flags: x"},
                        {"output_validators/v/v.cc", ""}}));
  EXPECT_THAT(checked.tests[1].settings->checker_arguments,
              ElementsAre("x", "float_relative_tolerance", "1e-3"));
}

TEST(Icpc, ATestInSeveralGroupsIsListedOnceIfItIsJudgedAlike) {
  Files files = Tests({"secret/a/1", "secret/b/1", "secret/b/2", "secret/c/1"});
  for (const char* copy : {"b/1", "b/2", "c/1"}) {
    files[absl::StrCat("data/secret/", copy, ".in")] = "secret/a/1";
  }
  files["data/secret/b/testdata.yaml"] = "input_validator_flags: large";
  files["data/secret/c/testdata.yaml"] = "output_validator_flags: case_sensitive";
  const Problem problem = Read(files);
  EXPECT_THAT(Outline(problem),
              HasSubstr("secret/b: all! 0(secret/a/1 secret/b/2) secret/c: all! 0(secret/c/1)"));
  ASSERT_EQ(problem.tests[0].other_settings.size(), 1);
  EXPECT_THAT(problem.tests[0].other_settings[0]->validator_arguments.at(""), ElementsAre("large"));
}

TEST(Icpc, AFolderSpeaksOfOneVerdictBefore2025AndOfEveryTestSince) {
  const Files submissions = {{"submissions/time_limit/a.c", ""}, {"submissions/other/b.c", ""}};
  const Problem legacy = Read(With(Small(), submissions));
  const JurySubmission& one = SubmissionOf(legacy, "submissions/time_limit/a.c");
  EXPECT_FALSE(one.over_all_tests);
  EXPECT_THAT(one.permitted, ElementsAre(v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(legacy.notices, Contains(HasSubstr("other/ is named for no verdict")));

  const Problem modern =
      Read(With(With(Small(k2025), submissions),
                {{"submissions/submissions.yaml",
                  "'other/*.{c,py}': {permitted: [AC, WA], language: cpp, score: 3}"}}));
  const JurySubmission& every = SubmissionOf(modern, "submissions/time_limit/a.c");
  EXPECT_TRUE(every.over_all_tests);
  EXPECT_THAT(every.permitted,
              UnorderedElementsAre(v1::VERDICT_ACCEPTED, v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_THAT(every.required, ElementsAre(v1::VERDICT_TIME_LIMIT_EXCEEDED));
  const JurySubmission& ruled = SubmissionOf(modern, "submissions/other/b.c");
  EXPECT_EQ(ruled.code.language, "cpp");
  ASSERT_EQ(ruled.rules.size(), 1);
  EXPECT_THAT(ruled.rules[0]->permitted, Contains(v1::VERDICT_WRONG_ANSWER));
  EXPECT_THAT(ruled.rules[0]->permitted, Not(Contains(v1::VERDICT_RUNTIME_ERROR)));
  EXPECT_EQ(ruled.rules[0]->most_score, 3);
}

TEST(Icpc, Since2025AllThatMayNotTimeOutHaveASayInTheLimit) {
  Files files = {{"submissions/submissions.yaml",
                  "accepted/out.c: {use_for_time_limit: false}\n"
                  "rejected/in.c: {use_for_time_limit: lower}\n"
                  "brute_force/easy.c: {sample: {permitted: [AC]}, secrets: {permitted: [AC]}}\n"
                  "gone/a.c: {}"}};
  for (const char* name : {"accepted/a", "accepted/out", "brute_force/easy", "rejected/a",
                           "rejected/in", "time_limit_exceeded/a", "wrong_answer/a"}) {
    files[absl::StrCat("submissions/", name, ".c")] = "";
  }
  const auto with_a_say = [](const Problem& problem) {
    std::string names;
    for (const JurySubmission& any : problem.submissions) {
      if (any.has_say_in_time_limit()) names += any.code.name.substr(11);
    }
    return names;
  };
  const Problem modern = Read(With(Small(k2025), files));
  EXPECT_EQ(with_a_say(modern), "/accepted/a.c/brute_force/easy.c/rejected/in.c/wrong_answer/a.c");
  EXPECT_THAT(modern.notices, ElementsAre(HasSubstr("\"secrets\""), HasSubstr("\"gone/a.c\"")));
  EXPECT_EQ(with_a_say(Read(With(Small(), files))), "/accepted/a.c/accepted/out.c");
}

TEST(Icpc, MarginsBindSinceTheDraftAndBelowOnlyAStatedLimit) {
  const auto margins = [](const Files& files) {
    const TimeMargins read = Read(With(files, {{"submissions/accepted/a.c", ""}})).time_margins;
    return absl::StrCat(read.below, read.binds_below ? "! " : " ", read.above,
                        read.binds_above ? "! " : " ", absl::ToDoubleSeconds(read.step));
  };
  EXPECT_EQ(margins(Small("limits: {time_limit: 1, time_multiplier: 3}")), "3 2 1");
  EXPECT_EQ(margins(Modern()), "2 1.5! 1");
  EXPECT_EQ(margins(Modern("limits: {time_limit: 1, time_resolution: 0.25, time_multipliers: "
                           "{ac_to_time_limit: 3, time_limit_to_tle: 4}}")),
            "3! 4! 0.25");
  EXPECT_EQ(margins(With(Modern(), {{"juiz.yaml", ""}})), "2 1.5 0.5");
}

TEST(Icpc, RulesAreMergedReplacedAndKeptOutOfTiming) {
  const Problem problem =
      Read(With(Modern(), {{"submissions/x/a.c", ""},
                           {"submissions/x/b.c", ""},
                           {"submissions/submissions.yaml",
                            "x/a.c: &wrong {required: [WA]}\n"
                            "x/b.c: {<<: *wrong, use_for_time_limit: upper}\n"
                            "x/a.c: {permitted: [AC], use_for_time_limit: false}"}}));
  const JurySubmission& a = problem.submissions[0];
  ASSERT_EQ(a.rules.size(), 1);
  EXPECT_TRUE(a.ignored_in_timing && a.rules[0]->ignored_in_timing);
  const JurySubmission& b = problem.submissions[1];
  ASSERT_EQ(b.rules.size(), 2);
  EXPECT_THAT(b.rules[0]->required, Contains(v1::VERDICT_WRONG_ANSWER));
  EXPECT_THAT(b.rules[1]->required, ElementsAre(v1::VERDICT_TIME_LIMIT_EXCEEDED));
}

TEST(Icpc, DomjudgeGivesATitleAndTheVerdictsOfOtherFolders) {
  const char* const source = "// @expected_results@: correct, TIMELIMIT\r\nRUN-ERROR";
  const Problem problem = Read(With(Small(), {{"domjudge-problem.ini", "name = \"Ann's sums\""},
                                              {"submissions/accepted/a.c", source},
                                              {"submissions/mixed/a.c", source}}));
  EXPECT_EQ(problem.title, "Ann's sums");
  EXPECT_THAT(problem.submissions[0].permitted, ElementsAre(v1::VERDICT_ACCEPTED));
  EXPECT_THAT(problem.submissions[1].permitted,
              UnorderedElementsAre(v1::VERDICT_ACCEPTED, v1::VERDICT_TIME_LIMIT_EXCEEDED));
  EXPECT_TRUE(problem.submissions[1].ignored_in_timing);
  EXPECT_TRUE(problem.notices.empty());
}

TEST(Icpc, ASampleThatIsAlsoSecretIsStillASample) {
  const Problem problem =
      Read(With(Tests({"sample/1", "secret/1", "secret/2"}), {{"data/secret/1.in", "sample/1"}}));
  ASSERT_EQ(problem.tests.size(), 2);
  EXPECT_TRUE(problem.tests[0].sample);
  EXPECT_FALSE(problem.tests[1].sample);
}

TEST(Icpc, WhatCannotBeJudgedIsRefusedByName) {
  const std::string scoring = absl::StrCat(k2025, "type: scoring");
  const Files checker = {{"output_validators/v/v.cc", ""}};
  const std::pair<Files, const char*> cases[] = {
      {Small("type: multi-pass\nlimits: {validation_passes: 2.5}"), "validation_passes"},
      {Small("type: [submit-answer, interactive]"), "neither interactive"},
      {Small("problem_format_version: 2031-01"), "\"2031-01\""},
      {Small("validation: custom"), "there is none"},
      {Small("validator_flags: float_tolerance"), "must be followed by a number"},
      {Small("validator_flags: sloppy"), "no flag \"sloppy\""},
      {Small("limits: {memory: lots}"), "problem.yaml: line 1: \"lots\""},
      {Small("limits: {time_limit: 0}"), "the time limit must be"},
      {Small("limits: 5"), "limits must hold keys"},
      {Small("name: a\n---\ntype: scoring"), "several documents"},
      {Small("limits:\n\tmemory: 5\n\toutput: 5"), "not tabs"},
      {Small(std::string("\xFF\xFEn\0", 4)), "problem.yaml is saved as UTF-16"},
      {{{"problem.yml", ""}, {"data/secret/1.in", ""}}, "must be named problem.yaml"},
      {With(Small(), {{"domjudge-problem.ini", "special_compare=float"}}), "special_compare"},
      {With(Small(), {{"data/secret/1.in", "../sample/1.in"}}), "saved as text"},
      {With(Small(), {{"data/secret/1.ans", "version https://git-lfs." + std::string(106, 'a')}}),
       "Git LFS"},
      {Small("name: [a"), "problem.yaml: line"},
      {With(Small(), {{"data/secret/testdata.yaml", "grading: custom"}}),
       "graders/ must hold one program"},
      {With(Small(), {{"data/secret/2.in", ""}}), "data/secret/2.ans is missing"},
      {With(With(Small("validation: custom interactive"), checker),
            {{"output_validators/w.py", ""}}),
       "has one output validator"},
      {With(Small(scoring), {{"data/secret/test_group.yaml", "max_score: unbounded"}}),
       "no output validator to give one"},
      {With(Small(k2025), {{"data/secret/testdata.yaml", ""}}), "holds a testdata.yaml"},
      {With(Tests({"secret/a/1"}, scoring), {{"data/secret/a/test_group.yaml", ""}}), "unbounded"},
      {With(Tests({"secret/a/1"}, scoring),
            {{"data/secret/a/test_group.yaml", "max_score: 1\nrequire_pass: secret"}}),
       "not an earlier group"},
  };
  for (const auto& [files, reason] : cases) EXPECT_THAT(Refusal(files), HasSubstr(reason));
}

Files PluginProblem() {
  return With(Tests({"sample/1", "secret/2", "secret/10"}, k2025),
              {{"juiz.yaml",
                "plugin: p.so\nschema: p.Service\ncomparison: lines\n"
                "generated: [{test: secret/3, generator: large, seed: 7}]"}});
}

TEST(Icpc, AnUploadedPackageNamesNoPlugin) {
  const Problem problem = Read(PluginProblem());
  EXPECT_TRUE(problem.plugin.library.empty());
  EXPECT_EQ(problem.tests.size(), 3);
  EXPECT_EQ(problem.settings.comparison, Comparison());
  EXPECT_THAT(problem.notices, ElementsAre(HasSubstr("its plugin")));
}

TEST(Icpc, APluginsProblemHasItsGeneratedTestsAndKeepsItsFiles) {
  const TempDir folder = Must(TempDir::Create());
  for (const auto& [path, bytes] : PluginProblem()) Must(WriteFile(folder.path() / path, bytes));
  const Problem problem = Must(ReadPluginPackage(folder.path(), BuiltInLanguages()));
  Must(WriteFile(folder.path() / "data/sample/1.in", "replaced"));
  EXPECT_EQ(problem.plugin.library, folder.path() / "p.so");
  EXPECT_EQ(Outline(problem),
            "all 100(sample: all 0(sample/1) secret: all 100(secret/2 secret/3 secret/10))");
  EXPECT_EQ(problem.tests[2].recipe.value_or(Recipe{}).seed, 7);
  EXPECT_EQ(Must(problem.tests[0].input.ReadAll()), "sample/1");
}

TEST(Icpc, TenThousandTestsAreListedWithoutBeingRead) {
  Package package;
  for (int i = 0; i < 10'000; ++i) {
    const std::string name = absl::StrCat("data/secret/", i % 100, "/", i);
    for (const char* extension : {".in", ".ans"}) {
      package[name + extension] = {Content::AtPath("/no/such/file", kGiB), Digest(name)};
    }
  }
  const Problem problem = Must(ReadPackage(package, BuiltInLanguages(), "large"));
  EXPECT_EQ(problem.tests.size(), 10'000);
  EXPECT_EQ(problem.tests.back().input.size(), kGiB);
}

}  // namespace
}  // namespace juiz
