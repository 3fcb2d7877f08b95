// `juiz gen` and `juiz stress` with a generator of the user's own.

#include "tests/e2e/fixture.h"

namespace juiz {
namespace {

class OwnGenerator : public WithFiles {
 protected:
  OwnGenerator() {
    Write("p/problem.yaml", "name: Echo\nlimits: {time_limit: 1}\n");
    Write("p/submissions/accepted/echo.py", "print(input())");
  }

  const std::string problem_ = Path("p");
  const std::string generator_ = Write("gen.py", "import sys\nprint(int(sys.argv[1]) % 100)");
  const std::string wrong_ = Write("wrong.py", "print(min(int(input()), 50))");
};

TEST_F(OwnGenerator, GetsTheSeedAndTheSize) {
  const std::string echo = Write("echo.py", "import sys\nprint(*sys.argv[1:])");
  EXPECT_EQ(RunJuiz({"gen", problem_, "--generator", echo, "--seed", "7", "--size", "9"}).out,
            "7 9\n");
}

TEST_F(OwnGenerator, WithNoSchemaTheValidatorsAdmitAndTheFailureRepeats) {
  Write("p/input_validators/even.py", "exit(43 if int(input()) % 2 else 42)");
  const Finished found = RunJuiz({"stress", problem_, "--source", wrong_, "--generator", generator_,
                                  "--tests", "100", "--save", Path("first.in")});
  ASSERT_EQ(found.status, 1) << found.err;
  EXPECT_THAT(found.err, HasSubstr("passed over"));
  const std::string input = Must(ReadFile(Path("first.in")));
  EXPECT_EQ(std::stoi(input) % 2, 0);

  const std::pair<std::string, std::string> parts = absl::StrSplit(found.out, "repeat with: juiz ");
  std::vector<std::string> again =
      absl::StrSplit(parts.second.substr(0, parts.second.find('\n')), ' ');
  again.insert(again.end(), {"--save", Path("second.in")});
  EXPECT_THAT(RunJuiz(again).out, HasSubstr("wrong answer after 1 test:"));
  EXPECT_EQ(Must(ReadFile(Path("second.in"))), input);
}

TEST_F(OwnGenerator, WithASchemaTheFailureIsShrunk) {
  Write("p/schema.proto", R"(syntax = "proto3";
import "juiz/v1/options.proto";
message Input {
  option (juiz.v1.layout) = {lines: ["n"]};
  int32 n = 1 [(juiz.v1.rule) = {min: "0", max: "99"}];
})");
  EXPECT_THAT(
      RunJuiz({"stress", problem_, "--source", wrong_, "--generator", generator_, "--seed", "98"})
          .out,
      HasSubstr("input:\n    51\n"));
}

TEST_F(OwnGenerator, ItsFailureIsNeverTheSolutions) {
  const auto stress = [&](const std::string& generator) {
    return RunJuiz({"stress", problem_, "--source", wrong_, "--generator", generator});
  };
  const Finished crashed = stress(Write("crash.py", "exit(5)"));
  EXPECT_EQ(crashed.status, 3);
  EXPECT_THAT(crashed.out, HasSubstr("the generator crash.py: exited with status 5"));
  const Finished broken = stress(Write("broken.py", "("));
  EXPECT_EQ(broken.status, 3);
  EXPECT_THAT(broken.err, HasSubstr("the generator broken.py does not compile"));
  EXPECT_THAT(RunJuiz({"gen", problem_}).err, HasSubstr("--generator"));
}

}  // namespace
}  // namespace juiz
