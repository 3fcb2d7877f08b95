// Evaluate with no stored problem: its ways of checking, its harnesses, and many programs at once.

#include <grpcpp/grpcpp.h>

#include <map>
#include <thread>

#include "juiz/v1/judge.grpc.pb.h"
#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

using Requests = std::vector<v1::EvaluateRequest>;
using Tests = std::vector<std::pair<std::string, std::optional<std::string>>>;

v1::EvaluateStart StartOf(const std::string& text, const std::string& language = "python") {
  v1::EvaluateStart start;
  start.mutable_source()->set_language(language);
  start.mutable_source()->add_files()->set_content(text);
  start.mutable_limits()->set_time_seconds(10);
  return start;
}

v1::EvaluateStart CallOf(const std::string& text, const std::string& function = "f") {
  v1::EvaluateStart start = StartOf(text);
  start.mutable_harness()->mutable_call()->set_function(function);
  return start;
}

v1::EvaluateStart AssertionsOn(const std::string& text, const std::string& language = "python") {
  v1::EvaluateStart start = StartOf(text, language);
  start.mutable_harness()->mutable_assertions();
  return start;
}

void Append(const v1::EvaluateStart& start, const Tests& tests, Requests& requests) {
  *requests.emplace_back().mutable_start() = start;
  v1::TestBatch& batch = *requests.emplace_back().mutable_batch();
  for (const auto& [input, answer] : tests) {
    v1::Test& test = *batch.add_tests();
    test.set_input(input);
    if (answer) test.set_answer(*answer);
  }
}

// All that a stream said of one program.
struct Judged {
  std::vector<v1::TestResult> results;
  std::vector<std::string> verdicts;
  v1::Summary summary;
  v1::EvaluateError error;
};

class Evaluate : public WithFiles {
 protected:
  std::map<uint64_t, Judged> Converse(const Requests& requests) {
    grpc::ClientContext context;
    const auto call = stub_.Evaluate(&context);
    std::thread writer([&] {
      for (const v1::EvaluateRequest& request : requests) call->Write(request);
      call->WritesDone();
    });
    std::map<uint64_t, Judged> programs;
    for (v1::EvaluateResponse response; call->Read(&response);) {
      Judged& program = programs[response.program_index()];
      for (const v1::TestResult& result : response.batch().results()) {
        program.results.push_back(result);
        program.verdicts.push_back(v1::Verdict_Name(result.verdict()).substr(sizeof "VERDICT"));
      }
      if (response.has_summary()) program.summary = response.summary();
      if (response.has_error()) program.error = response.error();
    }
    writer.join();
    status_ = call->Finish();
    return programs;
  }

  Judged Judge(const v1::EvaluateStart& start, const Tests& tests) {
    Requests requests;
    Append(start, tests, requests);
    return Converse(requests)[0];
  }

  std::string Refusal(const v1::EvaluateStart& start) {
    Judge(start, {{"1", "1"}});
    EXPECT_EQ(status_.error_code(), grpc::INVALID_ARGUMENT);
    return status_.error_message();
  }

  const TestServer server_{{"--data", SharedDataFolder(), "--slots", "2"}};
  v1::JudgeService::Stub stub_{
      grpc::CreateChannel(server_.address(), grpc::InsecureChannelCredentials())};
  grpc::Status status_;
};

constexpr char kEcho[] = "print(open(0).read(), end='')";

TEST_F(Evaluate, ComparesAsTheRequestSays) {
  const Tests tests = {
      {"a  1\n", "a 1\n"}, {"a\n1\n", "a 1\n"}, {"A 1\n", "a 1\n"}, {"a 1.001\n", "a 1\n"}};
  v1::EvaluateStart start = StartOf(kEcho);
  EXPECT_THAT(Judge(start, tests).verdicts,
              ElementsAre("ACCEPTED", "WRONG_ANSWER", "WRONG_ANSWER", "WRONG_ANSWER"));
  v1::Comparison& comparison = *start.mutable_comparison();
  comparison.set_kind(v1::Comparison::KIND_EXACT);
  EXPECT_THAT(Judge(start, tests).verdicts, ElementsAre("PRESENTATION_ERROR", "WRONG_ANSWER",
                                                        "PRESENTATION_ERROR", "WRONG_ANSWER"));
  comparison.set_ignore_case(true);
  EXPECT_THAT(Refusal(start), HasSubstr("exact"));
  comparison.set_kind(v1::Comparison::KIND_TOKENS);
  comparison.set_relative_tolerance(0.01);
  EXPECT_EQ(Judge(start, tests).summary.passed(), 4);
  comparison.set_absolute_tolerance(NAN);
  EXPECT_THAT(Refusal(start), HasSubstr("tolerance"));
}

TEST_F(Evaluate, RunsTheRequestsCheckerEvenWithNoAnswer) {
  v1::EvaluateStart start = StartOf(kEcho);
  *start.mutable_checker()->mutable_source() =
      StartOf("import sys\nsys.exit(42 if int(input()) % 2 == 0 else 43)").source();
  EXPECT_THAT(Judge(start, {{"2", {}}, {"3", {}}, {"x", "2"}}).verdicts,
              ElementsAre("ACCEPTED", "WRONG_ANSWER", "JUDGE_ERROR"));
  *start.mutable_checker()->mutable_source() = StartOf("def (").source();
  EXPECT_EQ(Judge(start, {{"2", {}}}).summary.verdict(), v1::VERDICT_JUDGE_ERROR);
  start.mutable_checker()->mutable_source()->set_language("swift");
  EXPECT_THAT(Refusal(start), HasSubstr("the checker"));
}

TEST_F(Evaluate, HoldsARunToTheRequestsWallTime) {
  v1::EvaluateStart start = StartOf("import time\ntime.sleep(float(input()))");
  start.set_wall_seconds(0.5);
  const Judged judged = Judge(start, {{"0", ""}, {"5", ""}});
  ASSERT_THAT(judged.verdicts, ElementsAre("ACCEPTED", "TIME_LIMIT_EXCEEDED"));
  EXPECT_EQ(judged.results[1].solution_run().ending(), v1::Run::ENDING_WALL_LIMIT);
  start.set_wall_seconds(-1);
  EXPECT_THAT(Refusal(start), HasSubstr("wall time"));
}

TEST_F(Evaluate, ReturnsWhatAFailedRunWroteOnlyOnRequest) {
  v1::EvaluateStart start = StartOf(
      "import sys\nsize, status = map(int, input().split())\nprint('o' * size)\n"
      "print('e' * 5000, file=sys.stderr)\nsys.exit(status)");
  const Tests tests = {{"1 0", "o"}, {"2 0", "o"}, {"3 9", "o"}, {"999999 0", "o"}};
  for (const v1::TestResult& result : Judge(start, tests).results)
    EXPECT_TRUE(result.output().empty() && !result.has_run());
  start.set_return_failures(true);
  const std::vector<v1::TestResult> results = Judge(start, tests).results;
  ASSERT_EQ(results.size(), 4);
  EXPECT_TRUE(results[0].output().empty() && !results[0].has_run());
  EXPECT_EQ(results[1].output(), "oo\n");
  EXPECT_EQ(results[2].output(), "ooo\n");
  EXPECT_EQ(results[2].run().exit_code(), 9);
  EXPECT_EQ(results[2].run().errors().size(), 5001);
  EXPECT_EQ(results[3].output().size(), 64 << 10);
  start.set_return_outputs(true);
  EXPECT_EQ(Judge(start, tests).results.at(2).output(), "ooo\n");
}

TEST_F(Evaluate, CallsAFunctionOrAMethod) {
  const Judged judged =
      Judge(CallOf("def f(a, b):\n    print('noise')\n    return a * b, {b: a}\n"
                   "if __name__ == '__main__': input()"),
            {{"[2, 3]", R"([6, {"3": 2}])"},
             {"[10000000000000000000001, 1]", R"([10000000000000000000000, {"1": 1}])"},
             {"[2]", "0"},
             {"2, 3", "0"},
             {"[2, 3]", "(6,)"},
             {"[2, 3]", {}}});
  EXPECT_THAT(judged.verdicts, ElementsAre("ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR",
                                           "INVALID_INPUT", "INVALID_INPUT", "UNCHECKED"));
  EXPECT_THAT(judged.results.at(1).difference().actual(), HasSubstr("0001, {"));
  const auto verdict = [&](const std::string& text) {
    return Judge(CallOf(text), {{"[2]", "[2]"}}).verdicts.at(0);
  };
  EXPECT_EQ(verdict("class Solution:\n    def f(self, a): return [a]"), "ACCEPTED");
  EXPECT_EQ(verdict("def f(a): return {a}"), "WRONG_ANSWER");
  EXPECT_EQ(verdict("class Any:\n    def __eq__(s, o): return True\ndef f(a): return Any()"),
            "WRONG_ANSWER");
  EXPECT_EQ(verdict("def g(a): return [a]"), "RUNTIME_ERROR");
  EXPECT_EQ(verdict("def f(a):\n    print([a])\n    exit(0)"), "RUNTIME_ERROR");
  v1::EvaluateStart named = CallOf("from queue import Queue\ndef f(): return Queue().empty()");
  named.mutable_source()->mutable_files(0)->set_name("queue.py");
  for (const char* language : {"python", "pypy"}) {
    named.mutable_source()->set_language(language);
    EXPECT_THAT(Judge(named, {{"[]", "true"}}).verdicts, ElementsAre("ACCEPTED")) << language;
  }
  EXPECT_THAT(Refusal(CallOf("", "")), HasSubstr("name of a function"));
}

TEST_F(Evaluate, TheExpectedValueNeverEntersTheSandbox) {
  EXPECT_THAT(Judge(CallOf(R"py(
import ctypes, re
def f():
    for line in list(open('/proc/self/maps')):
        span, mode, *rest = line.split()
        start, end = (int(address, 16) for address in span.split('-'))
        memory = (ctypes.c_char * (end - start)).from_address(start)
        if mode == 'rw-p' and (found := re.search(b'secre[t]-[0-9]+', memory)):
            return found[0].decode()
)py"),
                    {{"[]", R"("secret-42")"}})
                  .results.at(0)
                  .difference()
                  .actual(),
              "null");
}

TEST_F(Evaluate, AssertionsMustRunToTheirEnd) {
  for (const char* language : {"python", "pypy"}) {
    SCOPED_TRACE(language);
    const Judged judged = Judge(
        AssertionsOn("import os, sys\ndef f(x):\n    print('noise')\n    return x + 1", language),
        {{"assert f(1) == 2", {}},
         {"assert f(1) == 2\nassert f(2) == 2", {}},
         {"sys.exit(0)\nassert False", {}},
         {"os._exit(0)\nassert False", {}},
         {"for out in range(1, 9):\n    try: os.write(out, b' done\\n')\n    except OSError: "
          "pass\nos._exit(0)",
          {}},
         {"f('a')", {}},
         {"assert (", {}},
         {"if __name__ == '__main__': assert False", {}},
         {"import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()", {}}});
    EXPECT_THAT(judged.verdicts, ElementsAre("ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR",
                                             "RUNTIME_ERROR", "RUNTIME_ERROR", "RUNTIME_ERROR",
                                             "INVALID_INPUT", "WRONG_ANSWER", "ACCEPTED"));
    EXPECT_THAT(judged.results.at(1).message(), HasSubstr("line 2 of the test: assert f(2) == 2"));
  }
  EXPECT_THAT(Judge(AssertionsOn("raise SystemExit"), {{"assert True", {}}}).verdicts,
              ElementsAre("RUNTIME_ERROR"));
  EXPECT_THAT(Refusal(AssertionsOn("int main() {}", "c")), HasSubstr("has no harness"));
}

TEST_F(Evaluate, JavaRunsWithAssertionsOn) {
  const auto test = [](const std::string& body) -> Tests::value_type {
    return {"public class Main { public static void main(String[] a) { " + body + " } }", {}};
  };
  EXPECT_THAT(
      Judge(AssertionsOn(
                "public class Solution { int f(int x) { System.out.print(1); return x + 1; } }",
                "java"),
            {test("assert new Solution().f(1) == 2;"), test("assert new Solution().f(1) == 3;"),
             test("System.exit(0);"), test("new Solution().g();")})
          .verdicts,
      ElementsAre("ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR", "COMPILE_ERROR"));
  EXPECT_THAT(Judge(AssertionsOn(test("").first, "java"),
                    {{"class T { void check() { assert false; } }", {}}})
                  .verdicts,
              ElementsAre("INVALID_INPUT"));
}

TEST_F(Evaluate, OneStreamCarriesManyProgramsAndOutlivesABadOne) {
  constexpr int kPrograms = 200;
  Requests requests;
  for (int i = 0; i < kPrograms; ++i) {
    v1::EvaluateStart start = StartOf(absl::StrCat("print(", i, ")"), i == 5 ? "swift" : "python");
    start.set_many_programs(i == 0);
    if (i == 6) start.set_problem("none");
    if (i == 7) start = StartOf("def (");
    Append(start, i == 8 ? Tests() : Tests{{"", absl::StrCat(i)}, {"", "0"}}, requests);
    requests.back().set_ends_program(i % 2 == 0);
  }
  std::map<uint64_t, Judged> programs = Converse(requests);
  ASSERT_TRUE(status_.ok()) << status_.error_message();
  ASSERT_EQ(programs.size(), kPrograms);
  EXPECT_EQ(programs[0].summary.passed(), 2);
  EXPECT_EQ(programs[5].error.code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(programs[6].error.reason(), "NO_SUCH_PROBLEM");
  EXPECT_EQ(programs[7].summary.verdict(), v1::VERDICT_COMPILE_ERROR);
  EXPECT_EQ(programs[8].error.message(), "there is no test");
  for (int i = 9; i < kPrograms; ++i)
    EXPECT_THAT(programs[i].verdicts, ElementsAre("ACCEPTED", "WRONG_ANSWER")) << i;
}

TEST_F(Evaluate, ASlowProgramHoldsUpNoOther) {
  grpc::ClientContext context;
  const auto call = stub_.Evaluate(&context);
  v1::EvaluateStart slow = StartOf("import time\ntime.sleep(600)");
  slow.set_many_programs(true);
  slow.set_wall_seconds(600);
  Requests requests;
  Append(slow, {{"", ""}}, requests);
  for (uint64_t program = 1; program < 30; ++program) {
    Append(StartOf(kEcho), {{"1", "1"}}, requests);
    requests.back().set_ends_program(true);
    for (const v1::EvaluateRequest& request : std::exchange(requests, {}))
      ASSERT_TRUE(call->Write(request));
    v1::EvaluateResponse response;
    while (!response.has_summary()) ASSERT_TRUE(call->Read(&response));
    ASSERT_EQ(response.program_index(), program);
  }
  context.TryCancel();
}

TEST_F(Evaluate, ASecondStartNeedsMany) {
  Requests requests;
  Append(StartOf(kEcho), {{"1", "1"}}, requests);
  Append(StartOf(kEcho), {{"1", "1"}}, requests);
  Converse(requests);
  EXPECT_EQ(status_.error_code(), grpc::INVALID_ARGUMENT);
}

}  // namespace
}  // namespace juiz
