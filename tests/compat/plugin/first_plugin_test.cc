// Plugins that were written for the first release, judged by today's server.

#include <filesystem>
#include <sstream>
#include <string>

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class WithSpan : public WithFiles {
 protected:
  TestServer Serve(const std::string& library) const {
    Must(MakeFolders(Path("plugins")));
    std::filesystem::copy(SourceRoot() / "tests/compat/plugin/problem", Path("plugins/span"),
                          std::filesystem::copy_options::recursive);
    std::filesystem::copy(InstallRoot() / "test-libraries" / (library + ".so"),
                          Path("plugins/span/span.so"));
    return TestServer({"--plugins", Path("plugins")});
  }

  // How many of the generated inputs break the plugin's rule for those.
  int CountOddEnds(const TestServer& server) const {
    const Finished made =
        server.Juiz({"gen", "span", "--seed", "1", "--count", "30", "--out", Path("made")});
    EXPECT_EQ(made.status, 0) << made.err;
    int odd = 0;
    for (const auto& file : std::filesystem::directory_iterator(Path("made"))) {
      if (file.path().extension() != ".in") continue;
      int first = 0;
      int last = 0;
      std::istringstream(Must(ReadFile(file))) >> first >> last;
      odd += last % 2;
    }
    return odd;
  }
};

class FirstPlugin : public WithSpan, public testing::WithParamInterface<const char*> {
 protected:
  const TestServer server_ = Serve(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, FirstPlugin, testing::Values("span_c", "span_cpp", "span_newer"),
                         [](const auto& in) { return in.param; });

TEST_P(FirstPlugin, SolvesItsOwnTestsAndTheOneThatItGenerates) {
  for (const char* solver : {"whole", "in-parts"}) {
    EXPECT_THAT(JsonReport(server_.Juiz({"test", "span", "--solver", solver, "--json"})).verdicts,
                ElementsAre("ACCEPTED", "ACCEPTED", "ACCEPTED"))
        << server_.Log();
  }
  EXPECT_EQ(server_.Juiz({"solve", "span"}, "5 7\n").out, "5 6 7\n");
}

TEST_P(FirstPlugin, ExplainsEachWayToFail) {
  const std::string tests = WriteTests({{"1 2", "1 2"}, {"3 3", "3"}, {"2 1", "1"}});
  const JsonReport report(server_.Juiz({"test", "span", tests, "--solver", "broken", "--json"}));
  EXPECT_THAT(report.verdicts,
              ElementsAre("RUNTIME_ERROR", "MEMORY_LIMIT_EXCEEDED", "INVALID_INPUT"));
  EXPECT_THAT(report.messages, ElementsAre(HasSubstr("it gave up"), HasSubstr("memory"),
                                           HasSubstr("line 1: last is before the first")));
}

TEST_P(FirstPlugin, BindsWhatIsGenerated) { EXPECT_EQ(CountOddEnds(server_), 0); }

TEST_F(WithSpan, WhatLiesPastAnOlderPluginsSizeIsNotUsed) {
  EXPECT_GT(CountOddEnds(Serve("span_older")), 0);
}

TEST_F(WithSpan, APluginThatUsesAHookOfALaterReleaseIsRefused) {
  EXPECT_THAT(Serve("span_newer_hook").Juiz({"test", "span"}).err, HasSubstr("upgrade Juiz"));
}

}  // namespace
}  // namespace juiz
