// The programs in tests/programs, compiled and run for real.

#include <unistd.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/base/text.h"
#include "tests/runner/program/fixture.h"

namespace juiz {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr v1::Verdict kEndedWell = v1::VERDICT_UNCHECKED;
constexpr v1::Verdict kMemory = v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
constexpr v1::Verdict kTime = v1::VERDICT_TIME_LIMIT_EXCEEDED;
constexpr v1::Verdict kCrash = v1::VERDICT_RUNTIME_ERROR;
constexpr v1::Verdict kRefused = v1::VERDICT_COMPILE_ERROR;

struct Case {
  std::string file;
  v1::Verdict verdict;
  // The whole output of a run that ends well, or else a part of the message.
  std::string text;
  std::string input;
  double seconds = 10;
  int memory_mib = 128;
  // When the extension's default is not meant.
  std::string language;
  // The operator's file.
  std::string settings;
};

std::vector<Case> Cases() {
  std::vector<Case> cases = {
      {"touch_512_mib.c", kMemory, "128 MiB"},
      {"static_array.c", kMemory, "128 MiB"},
      {"impossible_allocation.cpp", kMemory, "more than the machine has"},
      {"full_heap.java", kMemory, "Java heap space"},
      {"full_heap.js", kMemory},
      {"full_heap_in_thread.java", kMemory, "Java heap space"},
      {"crash_in_thread.py", kCrash, "ZeroDivisionError"},
      {"local_array.c", kMemory, "128 MiB"},
      {"exits_after_printing.js", kEndedWell, std::string(3 * kMiB, 'x')},
      {"full_heap.py", kMemory},
      {.file = "full_heap.py", .verdict = kMemory, .language = "pypy"},
      {"garbage.java", kEndedWell, "25000000\n"},
      {"sum/sum.java", kEndedWell, "5\n", "2 3", 10, 16},
      {"sum/sum.java", kEndedWell, "5\n", "2 3", 10, 65536},
      {"failed_assertion.c", kCrash, "SIGABRT"},
      {"endless_loop.c", kTime, "0.1 s of CPU", "", 0.1},
      {"spins_300_ms.c", kTime, "0.25 s of CPU", "", 0.25},
      {"spins_300_ms.c", kEndedWell, "", "", 0.5},
      {"sleeps_forever.c", kTime, "asleep", "", 0.1},
      {"busy_threads.c", kTime, "CPU", "", 0.2},
      {"busy_children.c", kTime, "CPU", "", 0.2},
      {"endless_stdout.c", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED, "64 MiB"},
      {"endless_stderr.c", kTime, "", "", 0.2},
      {"chatty_stderr.c", kEndedWell, "done\n"},
      {"chatty_stderr.c", kCrash, "1999\nlast words", "fail"},
      {"terminal_escapes.c", kCrash, "status 3\n\\xff\\x1b[2J"},
      {"ignores_input.c", kEndedWell, "done\n", std::string(kMiB, '7')},
      {"echo.c", kEndedWell, "a\n\xff\n", "\xEF\xBB\xBF\x61\r\n\xff\r\n"},
      {"echo.c", kEndedWell, std::string(3 * kMiB, 'x'), std::string(3 * kMiB, 'x')},
      {.file = "endless_include.c",
       .verdict = kRefused,
       .text = "more than 256 MiB of memory",
       .settings = "c: {compile_memory_mib: 256}"},
      {.file = "hangs_compiler.c",
       .verdict = kRefused,
       .text = "compiling took more than 0.5 s",
       .settings = "c: {compile_seconds: 0.5}"},
      {"unlinkable_arrays.c", kRefused, "static arrays are too large"},
      {"huge_binary.c", kRefused, "larger than 64 MiB"},
      {"enormous_binary.c", kRefused, "larger than 64 MiB"},
      {"recursion/recursion.py", kEndedWell, "1000000\n", "1000000", 20, 1024, "pypy"},
  };
  for (const std::string extension : {"cpp", "py", "java", "js", "rs", "go", "pas"}) {
    cases.push_back(
        {"recursion/recursion." + extension, kEndedWell, "1000000\n", "1000000", 10, 256});
  }
  return cases;
}

class VerdictTest : public ProgramTest, public testing::WithParamInterface<Case> {};

TEST_P(VerdictTest, IsRight) {
  const Case& expected = GetParam();
  if (const std::string why = Missing(expected.language, expected.file); !why.empty()) {
    GTEST_SKIP() << why;
  }
  Reopen(expected.settings);
  const Outcome outcome =
      Judge(Compile(expected.language, expected.file, ReadProgram(expected.file)),
            Content(expected.input), {absl::Seconds(expected.seconds), expected.memory_mib * kMiB});
  ASSERT_EQ(v1::Verdict_Name(outcome.verdict), v1::Verdict_Name(expected.verdict))
      << outcome.message;
  if (outcome.ended_well()) {
    EXPECT_EQ(Must(outcome.output.ReadAll()), expected.text);
    EXPECT_GT(outcome.memory_bytes, 0);
  } else {
    EXPECT_THAT(outcome.message, HasSubstr(expected.text));
    EXPECT_TRUE(IsUtf8(outcome.message));
    EXPECT_LT(outcome.message.size(), (outcome.verdict == kRefused ? 32 : 4) * kKiB);
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, VerdictTest, testing::ValuesIn(Cases()), [](const auto& test) {
  return absl::StrReplaceAll(test.param.file, {{".", "_"}, {"/", "_"}}) + "_" +
         std::to_string(test.index);
});

struct LanguageCase {
  std::string id;
  // A name that this language's tools would trip over.
  std::string awkward_name;
  std::string crashing_source;
  std::string last_words;
};

class LanguageTest : public ProgramTest, public testing::WithParamInterface<LanguageCase> {};

TEST_P(LanguageTest, AcceptsRefusesAndCrashes) {
  const auto& [id, name, crashing_source, last_words] = GetParam();
  if (const std::string why = Missing(id); !why.empty()) GTEST_SKIP() << why;
  const std::string sum = ReadProgram("sum/sum" + Must(languages_->Choose(id, ""))->extensions[0]);
  const Compilation compiled =
      Compile(id, name, std::string(kByteOrderMark) + absl::StrReplaceAll(sum, {{"\n", "\r\n"}}));
  EXPECT_EQ(Output(compiled, "19 23\n"), "42\n");
  EXPECT_THAT(compiled.toolchain, testing::ContainsRegex("[a-zA-Z].*[ o][0-9]"));
  const std::string own_name = "my soluçao (2)" + Must(languages_->Choose(id, ""))->extensions[0];
  EXPECT_EQ(Output(Compile(id, own_name, sum), "19 23\n"), "42\n");
  EXPECT_THAT(Output(Compile(id, own_name, "this is ) no program\n")),
              testing::AllOf(StartsWith("VERDICT_COMPILE_ERROR"), HasSubstr(own_name)));
  EXPECT_THAT(Output(Compile(id, name, crashing_source)),
              testing::AllOf(StartsWith("VERDICT_RUNTIME_ERROR"), HasSubstr(last_words)));
}

INSTANTIATE_TEST_SUITE_P(
    BuiltIn, LanguageTest,
    testing::Values(
        LanguageCase{"c", "-o x.c", "int main() { *(volatile int*)0 = 1; }", "SIGSEGV"},
        LanguageCase{"cpp", "../../\xff $(x).cpp", "int main() { throw 1; }", "instance of 'int'"},
        LanguageCase{"c-clang", "@x.c", "int main() { *(volatile int*)0 = 1; }", "SIGSEGV"},
        LanguageCase{"cpp-clang", "solution/a.cpp", "int main() { throw 1; }", "instance of 'int'"},
        LanguageCase{"python", "queue.py", "1 // 0", "ZeroDivisionError"},
        LanguageCase{"pypy", "queue.py", "1 // 0", "ZeroDivisionError"},
        LanguageCase{"java", "@1 A.txt",
                     "class A { public static void main(String[] a) { a[0] = null; } }",
                     "ArrayIndexOutOfBounds"},
        LanguageCase{"javascript", "--eval", "null.x", "TypeError"},
        LanguageCase{"rust", "1.2 a.rs", "fn main() { panic!(\"gave up\") }", "gave up"},
        LanguageCase{"go", "_a_test.go", "package main\nfunc main() { panic(\"gave up\") }",
                     "gave up"},
        LanguageCase{"pascal", "math.pas", "begin runerror(201) end.", "status 201"}),
    [](const auto& test) { return absl::StrReplaceAll(test.param.id, {{"-", "_"}}); });

TEST_F(ProgramTest, InputIsNotTheProgramsMemory) {
  constexpr int64_t kBytes = 200'000'000;
  Fd zeros = Must(MakeMemoryFile());
  ASSERT_EQ(ftruncate(zeros.get(), kBytes), 0);
  const Outcome outcome =
      Judge(Compile("c", "", ReadProgram("count_bytes.c")),
            Content::OfFile(std::move(zeros), kBytes), {absl::Seconds(10), 16 * kMiB});
  EXPECT_EQ(Must(outcome.output.ReadAll()), "200000000\n") << outcome.message;
  EXPECT_TRUE(outcome.ended_well());
}

TEST_F(ProgramTest, OutputMayReachItsLimitAndTheNextTestRunsAfterOneThatPassesIt) {
  const Compilation echo = Compile("c", "", ReadProgram("echo.c"));
  const Content over("12345");
  const Content exact("1234");
  const Content lost = Content::AtPath(folder_.path() / "gone", 1);
  std::vector<v1::Verdict> verdicts;
  for (const Content* input : {&over, &exact, &lost, &exact})
    verdicts.push_back(Judge(echo, *input, {.output_bytes = 4}).verdict);
  EXPECT_THAT(verdicts, testing::ElementsAre(v1::VERDICT_OUTPUT_LIMIT_EXCEEDED, kEndedWell,
                                             v1::VERDICT_JUDGE_ERROR, kEndedWell));
}

TEST_F(ProgramTest, CancellingEndsARun) {
  const Compilation sleeper = Compile("c", "", ReadProgram("sleeps_forever.c"));
  Cancellation cancellation;
  const std::jthread canceller([&] {
    absl::SleepFor(absl::Milliseconds(50));
    cancellation.Cancel();
  });
  EXPECT_EQ(Invoke(*sleeper.program, {.limits = {.time = absl::Seconds(30)}}, cancellation).verdict,
            v1::VERDICT_JUDGE_ERROR);
}

TEST_F(ProgramTest, FiftyJavaRequestsAtOnceAllCompile) {
  if (const std::string why = Missing("java"); !why.empty()) GTEST_SKIP() << why;
  // Enough to crowd the cores. The rest wait for these, which keeps the test short.
  constexpr int kDifferent = 10;
  std::vector<std::string> outputs(50);
  {
    std::vector<std::jthread> threads;
    threads.reserve(outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      threads.emplace_back([&, i] {
        outputs[i] = Output(Compile(
            "java", "Main.java",
            absl::StrCat("public class C", i % kDifferent,
                         " { public static void main(String[] a) { System.out.print(",
                         i % kDifferent, "); } } // Not in the cache: ", folder_.path().native())));
      });
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) EXPECT_EQ(outputs[i], absl::StrCat(i % kDifferent));
}

}  // namespace
}  // namespace juiz
