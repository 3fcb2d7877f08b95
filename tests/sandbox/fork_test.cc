// Runs that are forked from a started interpreter, in every mode.

#include "absl/strings/str_cat.h"
#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

Command Forked(Command command) {
  command.interpreter = Interpreter{.argv = {MountPoint("probes") + "/interpreter", ForkLibrary()},
                                    .mounts = command.mounts,
                                    .programs_folder = command.mounts[0].source};
  return command;
}

TEST_P(SandboxTest, AForkIsHeldToItsOwnLimits) {
  const auto run = [&](const std::string& probe, const SandboxLimits& limits) {
    Report report = Run(Forked(Probe(probe, limits)));
    EXPECT_EQ(report.interpreter_failure, "") << probe;
    return report;
  };
  EXPECT_THAT(run("consume touch 29", {.memory_bytes = 32 * kMiB}), ExitedWith(0));
  EXPECT_THAT(run("consume touch 35", {.memory_bytes = 32 * kMiB}), EndedBy(Ending::kMemoryLimit));
  EXPECT_THAT(run("consume spin-children 4 80", {.cpu_time = absl::Milliseconds(300)}),
              EndedBy(Ending::kCpuLimit));
  EXPECT_THAT(run("consume sleep 100000", {.wall_time = absl::Milliseconds(200)}),
              EndedBy(Ending::kWallLimit));
  const Report last = run("consume exit 7", {});
  EXPECT_THAT(last, ExitedWith(7));
  EXPECT_LT(last.peak_memory_bytes, 2 * kMiB);
}

TEST_P(SandboxTest, AForkIsConfinedAsAnyRunIs) {
  const std::filesystem::path secret = Folder("secret") / "answer";
  Must(WriteFile(secret, "42"));
  const Command look = Shell(absl::StrCat("ls; echo left > left; cat '", secret.native(),
                                          "'; echo > /usr/left; ulimit -a;"
                                          "while read -r line; do case $line in Cap[IPEA]*|NoNew*) "
                                          "echo $line; esac; done < /proc/self/status"));
  const std::string expected = Output(look);
  ASSERT_THAT(expected, testing::HasSubstr("CapPrm: 0000000000000000"));
  // In namespaces the limit on processes also counts the interpreter.
  const auto without_processes = [](std::string text) {
    const size_t line = text.find("\nprocess");
    return text.erase(line, text.find('\n', line + 1) - line);
  };
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(without_processes(Output(Forked(look))), without_processes(expected));
  EXPECT_EQ(Run(Forked(look)).interpreter_failure, "");
}

TEST_P(SandboxTest, AForkJoinsTheRunsCgroupAndLeavesNoProcess) {
  Pipe output = Must(MakePipe());
  Command command = Forked(Shell("sleep 100 & echo; wait"));
  command.descriptors = {-1, output.write.get()};
  Process process = Start(command);
  AwaitOutput(output);
  EXPECT_EQ(Must(ReadFile(absl::StrCat("/proc/", process.pid(), "/cgroup"))) !=
                Must(ReadFile("/proc/self/cgroup")),
            sandbox_->cgroup_version() != CgroupVersion::kNone);
  process.Kill();
  EXPECT_EQ(Must(process.Wait()).interpreter_failure, "");
  // The pipe ends only once nothing holds it.
  EXPECT_TRUE(ReadToEnd(output.read.get()).ok());
}

TEST_P(SandboxTest, ACommandRunsByItselfIfItsInterpreterFails) {
  Command command = Forked(Probe("consume exit 7"));
  command.interpreter->argv = {"/bin/sh", "-c", "echo no such module; exit 1"};
  const Report report = Run(command);
  EXPECT_THAT(report, ExitedWith(7));
  EXPECT_EQ(report.interpreter_failure, "no such module");
}

}  // namespace
}  // namespace juiz
