// `juiz verify`, and its page in a real browser.

#include <unistd.h>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class Verify : public WithFiles {
 protected:
  // Doubles a number below 10.
  void WriteProblem(const std::string& folder) const {
    const auto write = [&](const std::string& name, const std::string& text) {
      Write(folder + "/" + name, text);
    };
    write("problem.yaml",
          "problem_format_version: 2025-09\nname: <script>document.title='run'</script>\n"
          "limits: {time_limit: 2}\n");
    write("data/sample/1.in", "2\n");
    write("data/sample/1.ans", "4\n");
    write("data/secret/1.in", "3\n");
    write("data/secret/1.ans", "6\n");
    write("input_validators/small.py", "exit(42 if int(input()) < 10 else 43)\n");
    write("submissions/accepted/double.py", "print(2 * int(input()))\n");
    write("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 2 * input()\n");
    write("submissions/wrong_answer/square.py", "print(int(input()) ** 2)\n");
  }
};

TEST_F(Verify, PassesOnTheBuiltInProblems) {
  const TestServer server({"--data", SharedDataFolder()});
  for (const char* id :
       {"zip", "gomoku", "visita", "bits", "bits-at-most", "pulosapo", "sobe-desce"}) {
    const Finished run = server.Juiz({"verify", id, "--json"});
    const nlohmann::json summary = JsonReport(run).summary;
    EXPECT_EQ(run.status, 0) << id << run.err;
    EXPECT_GE(summary["matched"], 4) << id;
    EXPECT_EQ(summary["skipped"], 0) << id;
  }
}

TEST_F(Verify, CountsAMissingLanguageAsSkippedInPlainSight) {
  WriteProblem("p");
  const Finished run = RunJuiz({"verify", Path("p")});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("inputs: 2 of 2 valid\nanswers: 2 of 2 valid\n"));
  EXPECT_THAT(run.out, testing::ContainsRegex("square.py +wrong_answer +wrong answer +AC +WA "));
  EXPECT_THAT(run.out, HasSubstr("2 as expected, 0 mismatches, 1 skipped; suggested time limit"));
}

TEST_F(Verify, FindsEachFaultOfAContestAndKeepsItsTextAsText) {
  for (const char* name : {"contest/a", "contest/day 2/b", "contest/c", "contest/d"})
    WriteProblem(name);
  Write("contest/day 2/b/submissions/accepted/<b>.py", "raise SystemExit('<img src=x>')\n");
  Write("contest/c/data/secret/2.in", "50\n");
  Write("contest/c/data/secret/2.ans", "100\n");
  Write("contest/d/problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass\n");
  const Finished run = RunJuiz({"verify", Path("contest"), "--html", Path("report.html")});
  EXPECT_EQ(run.status, 1) << run.err;
  for (const char* fault : {"it got runtime error, not accepted", "inputs: 2 of 3 valid",
                            "multi-pass", "1 of 4 problems verified"}) {
    EXPECT_THAT(run.out, HasSubstr(fault));
  }

  const std::string browser = RunProgram({"sh", "-c", "command -v chromium"}).out;
  if (browser.empty() && std::getenv("CI") == nullptr) GTEST_SKIP() << "chromium is not installed";
  std::vector<std::string> command = {"chromium",
                                      "--headless",
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--user-data-dir=" + Path("browser"),
                                      "--dump-dom",
                                      "file://" + Path("report.html")};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const std::string page = RunProgram(command).out;
  for (const char* shown : {"<title>contest</title>", "&lt;script&gt;", "&lt;b&gt;.py",
                            "&lt;img src=x&gt;", "<circle ", "1 of 4 problems verified"}) {
    EXPECT_THAT(page, HasSubstr(shown));
  }
  for (const char* markup : {"<script", "<b>", "<img"}) EXPECT_THAT(page, Not(HasSubstr(markup)));
}

}  // namespace
}  // namespace juiz
