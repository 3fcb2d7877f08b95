// Small packages that would take an importer without limits a long time, or all of its memory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "services/problem/chores.h"
#include "tests/problem/icpc_packages.h"
#include "tests/support/juiz_process.h"
#include "tests/support/outer_cap.h"
#include "tests/support/repeated.h"

namespace juiz {
namespace {

using ::testing::HasSubstr;

class ReadLimits : public ::testing::Test {
 protected:
  static absl::Status ReadWith(const Files& files, const ReadBudget& budget) {
    return ReadPackage(PackageOf(files), BuiltInLanguages(), "untitled", budget).status();
  }

  static void ExpectTooMuchMemory(const Files& files) {
    const absl::Status status =
        ReadWith(files, {.cpu_time = absl::Minutes(3), .memory_bytes = 8 * kMiB});
    EXPECT_TRUE(absl::IsResourceExhausted(status)) << status;
    EXPECT_THAT(std::string(status.message()), HasSubstr("MiB of memory"));
  }

  // `files`, with `count` numbered copies of `each`.
  static Files WithMany(Files files, int count, const Files& each) {
    for (int i = 0; i < count; ++i) {
      for (const auto& [path, bytes] : each) {
        files[absl::StrReplaceAll(path, {{"$", absl::StrCat(i)}})] = bytes;
      }
    }
    return files;
  }

  static Files ManyTests(int count) {
    return WithMany(Modern(), count, {{"data/secret/t$.in", ""}, {"data/secret/t$.ans", ""}});
  }

  static Files CmsTask(const std::string& subtasks, int tests = 2) {
    return WithMany({{"task.yaml",
                      "time_limit: 1\nmemory_limit: 64\nscore_type: GroupMin\n"
                      "score_type_parameters: [" +
                          subtasks + "]"}},
                    tests, {{"input/input$.txt", ""}, {"output/output$.txt", ""}});
  }

  static Files PolygonWith(const std::string& tests, const std::string& assets) {
    return {{"problem.xml",
             absl::StrCat("<problem><judging><testset><time-limit>1000</time-limit>"
                          "<memory-limit>67108864</memory-limit>"
                          "<input-path-pattern>t/%d</input-path-pattern>"
                          "<answer-path-pattern>t/%d.a</answer-path-pattern>",
                          tests,
                          "</testset></judging><assets><checker><source path='c.cpp'/></checker>",
                          assets, "</assets></problem>")},
            {"c.cpp", ""},
            {"t/1", ""},
            {"t/1.a", ""}};
  }

 private:
  const OuterCap cap_{getpid()};
};

TEST_F(ReadLimits, AServerRefusesAStrayCommaAndGoesOn) {
  const TestServer server;
  const TempDir folder = Must(TempDir::Create());
  const auto import = [&](const std::string& yaml) {
    for (const auto& [path, bytes] : Small(yaml)) Must(WriteFile(folder.path() / path, bytes));
    return server.Juiz({"import", folder.path(), "--id", "comma"});
  };
  const Finished refused = import("{name: x},");
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("problem.yaml: line 1: a stray comma"));
  const Finished mended = import("{name: x}");
  EXPECT_EQ(mended.status, 0) << mended.err;
}

TEST_F(ReadLimits, AStrayCommaIsRefusedInEveryYamlFile) {
  for (const char* text : {",", "{a: x},", "[a],\n", "'a' ,", "a: 1\n---\n,", "---\n,"}) {
    for (const char* path : {"problem.yaml", "juiz.yaml", "data/secret/test_group.yaml",
                             "data/secret/1.yaml", "submissions/submissions.yaml"}) {
      EXPECT_THAT(Refusal(With(Modern(), {{path, text}})), HasSubstr("stray comma"))
          << path << text;
    }
    EXPECT_THAT(Refusal({{"task.yaml", text}}), HasSubstr("stray comma")) << text;
  }
  EXPECT_EQ(Read(Small("---\n---\nname: x\n...\n---\n")).title, "x");
}

TEST_F(ReadLimits, YamlIsHeldToItsLimits) {
  const std::string large(100'000, 'x');
  const std::pair<std::string, const char*> cases[] = {
      {"a: " + Repeated("[", 300) + Repeated("]", 300), "nests over 200 deep"},
      {Repeated("- ", 100'000), "nests over 200 deep"},
      {Repeated("[", 600'000), "over 500,000 punctuation marks"},
      {Repeated("-\n", 250'001), "over 250,000 keys and values"},
      {"a: &a " + large + "\nlanguages: [" + Repeated("*a,", 10'000) + "]", "over 16 MiB of text"},
      {"%TAG !a! " + large + "\n---\n" + Repeated("- !a!b c\n", 10'000), "over 16 MiB of text"}};
  for (const auto& [text, why] : cases) {
    const absl::Status status = ReadWith(Small(text), {.cpu_time = absl::Minutes(3)});
    EXPECT_THAT(std::string(status.message()), HasSubstr(why));
  }
}

TEST_F(ReadLimits, AliasesOfListsAreNeverExpanded) {
  std::string text = "name: x\nloop: &loop [*loop]\na0: &a0 [b]\n";
  for (int i = 1; i < 50; ++i) {
    absl::StrAppend(&text, "a", i, ": &a", i, " [", Repeated(absl::StrCat("*a", i - 1, ","), 9),
                    "]\n");
  }
  EXPECT_EQ(Read(Small(text)).title, "x");
  EXPECT_THAT(Refusal(Small(text + "languages: *a49")), HasSubstr("problem.yaml"));
  EXPECT_THAT(Refusal(Small(text + "languages: *loop")), HasSubstr("problem.yaml"));
}

TEST_F(ReadLimits, SettingsThatMultiplyRunOutOfBudget) {
  const std::string large(100'000, 'x');
  ExpectTooMuchMemory(With(Modern("constants: {a: " + large + "}"),
                           {{"include/cpp/a.h", Repeated("{{a}}", 100'000)}}));
  ExpectTooMuchMemory(
      Modern("constants:\n  ? " + large + "\n  : {value: 1," + Repeated("k$: 1,", 1000) + "}"));
  ExpectTooMuchMemory(
      WithMany(With(Small(), {{"data/testdata.yaml", "input_validator_flags: " + large}}), 200,
               {{"data/secret/$/1.in", ""}, {"data/secret/$/1.ans", ""}}));
  ExpectTooMuchMemory(
      WithMany(Small(), 500, {{"input_validators/$.cpp", ""}, {"input_validators/$.h", ""}}));
  ExpectTooMuchMemory(With(
      ManyTests(500),
      {{"submissions/submissions.yaml", "a: &a {secret: {}}\n" + Repeated("b$: *a\n", 1000)}}));
  ExpectTooMuchMemory(CmsTask(Repeated("[1, '.'],", 1000), 300));
  ExpectTooMuchMemory(
      With(PolygonWith("<test-count>1</test-count>",
                       Repeated("<validator><source path='c.cpp'/></validator>", 200)),
           {{"c.cpp", large}}));
}

TEST_F(ReadLimits, LongWorkEndsAtItsTimeLimitOrWhenCancelled) {
  // Each of the 256 alternatives of each of the patterns is tried on every test.
  const Files files =
      With(ManyTests(500), {{"submissions/submissions.yaml",
                             "a: &a\n" + Repeated("  x$" + Repeated("{a,b}", 8) + ": {}\n", 100) +
                                 Repeated("b$: *a\n", 1000)}});
  const absl::Status slow = ReadWith(files, {.cpu_time = absl::Milliseconds(100)});
  EXPECT_TRUE(absl::IsResourceExhausted(slow)) << slow;
  EXPECT_THAT(std::string(slow.message()), HasSubstr("of CPU time"));

  Cancellation cancellation;
  cancellation.Cancel();
  EXPECT_TRUE(absl::IsCancelled(ReadWith(files, {.cancellation = &cancellation})));
}

TEST_F(ReadLimits, GlobsAreHeldToTheirLimits) {
  const auto refusal = [](const std::string& glob) {
    return Refusal(With(Modern(), {{"submissions/submissions.yaml", "? x" + glob + "\n: {}"}}));
  };
  EXPECT_THAT(refusal(Repeated("{a,b}", 40)), HasSubstr("too many alternatives"));
  EXPECT_THAT(refusal("{" + Repeated(",", 100'000) + "}"), HasSubstr("over 16 KiB long"));
}

TEST_F(ReadLimits, CmsPatternsNeitherBacktrackNorExpand) {
  const auto task = [](const std::string& pattern) { return CmsTask("[100, '" + pattern + "']"); };
  for (const std::string& pattern :
       {Repeated("(|)", 100) + "x|001", Repeated("(.*)*", 100) + "x|001",
        std::string("(?!000)\\d{3}"), std::string("(|){40}x|001"),
        std::string("(0|1|2|3)\\1[1-9].*")}) {
    EXPECT_EQ(Outline(Read(task(pattern))), "sum 100(subtask1: min 100(001=100))") << pattern;
  }
  for (const std::string& pattern : {std::string("(){30000}"), std::string("((0?){99}){99}"),
                                     Repeated("(?=.*", 100) + Repeated(")", 100)}) {
    EXPECT_THAT(Refusal(task(pattern)), HasSubstr("too complex")) << pattern;
  }
  EXPECT_TRUE(absl::IsResourceExhausted(
      ReadWith(task("(|){40}\\1x"), {.cpu_time = absl::Milliseconds(100)})));
}

TEST_F(ReadLimits, NumbersSizeNothing) {
  EXPECT_THAT(Refusal(PolygonWith("<test-count>4000000000</test-count>", "")),
              HasSubstr("test-count"));
  EXPECT_THAT(Refusal(Edited(PolygonWith("<test-count>1</test-count>", ""), "problem.xml", "%d",
                             "%0999999999d")),
              HasSubstr("path pattern"));
  EXPECT_THAT(Refusal(CmsTask("[100, 999999999999]")), HasSubstr("more tests than there are"));
  EXPECT_THAT(Refusal({{"task.yaml", "time_limit: 1\nmemory_limit: 64"},
                       {"gen/GEN", Repeated("1\n", 200'001)}}),
              HasSubstr("more tests than a package can hold"));
}

TEST_F(ReadLimits, XmlMayNestToAnyDepthAndHasNoEntities) {
  Files files = PolygonWith("<test-count>1</test-count>",
                            Repeated("<a>", 200'000) + Repeated("</a>", 200'000));
  files = Edited(
      files, "problem.xml", "<problem>",
      "<!DOCTYPE problem [<!ENTITY a '&a;&a;'>]><problem><names><name value='&a;'/></names>");
  EXPECT_EQ(Read(files).title, "&a;");
}

TEST_F(ReadLimits, NoticesPastAThousandAreCounted) {
  const Problem problem = Read(Small("limits: {time_limit: 1}\n" + Repeated("k$: 1\n", 1500)));
  EXPECT_EQ(problem.notices.size(), 1001);
  EXPECT_EQ(problem.notices.back(), "and 500 more notices");
}

TEST_F(ReadLimits, EqualInputsShareAStoredAnswerAmongManyTests) {
  constexpr size_t kHalf = 10'000;
  Problem problem;
  problem.chores.main_solution.emplace();
  Package package;
  for (size_t i = 0; i < 2 * kHalf; ++i) {
    const juiz::Test& test = problem.tests.emplace_back(
        juiz::Test{.name = absl::StrCat(i), .input = Content(absl::StrCat(kHalf + i % kHalf))});
    if (i < kHalf) package[AnswerPath(test)].content = Content(test.name);
  }
  Must(TakeChoreResults(package, problem));
  EXPECT_TRUE(IsReady(problem));
  EXPECT_EQ(Must(problem.tests[kHalf + 7].answer->ReadAll()), "7");
}

}  // namespace
}  // namespace juiz
