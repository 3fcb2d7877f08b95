// What goes into a run and what comes out.

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <map>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::map<std::string, std::string> Contents(const Report& report) {
  std::map<std::string, std::string> contents;
  for (const CollectedFile& file : report.files) {
    EXPECT_NE(fcntl(file.content.get(), F_GET_SEALS) & F_SEAL_WRITE, 0);
    contents[file.name] = Must(ReadToEnd(file.content.get()));
  }
  return contents;
}

TEST_P(SandboxTest, ReportsExitCodesAndSignals) {
  EXPECT_THAT(Run(Probe("consume exit 42")), ExitedWith(42));
  const Report aborted = Run(Probe("consume abort"));
  EXPECT_THAT(aborted, EndedBy(Ending::kSignaled));
  EXPECT_EQ(aborted.signal, SIGABRT);
  EXPECT_EQ(Run(Shell("kill -KILL $$")).signal, SIGKILL);
}

TEST_P(SandboxTest, RunsShareASealedInput) {
  const Fd input = Must(MakeSealedFile("1 2\n"));
  Command command = Shell("trivial; cat /dev/stdin > /dev/stdout; chmod 0 /dev/stdin 2> /dev/null");
  command.descriptors = {input.get()};
  EXPECT_EQ(Output(command), "1 2\n1 2\n");
  EXPECT_EQ(Output(command), "1 2\n1 2\n");
}

TEST_P(SandboxTest, PassesTheGivenDescriptorsAndNoOthers) {
  const auto [ours, theirs] = Must(MakeSocketPair(SOCK_STREAM));
  Must(WriteAll(ours.get(), "over the socket\n"));
  Command command = Shell("trivial <&4; ls /proc/$$/fd; true");
  command.descriptors = {-1, -1, -1, -1, theirs.get()};
  EXPECT_EQ(Output(command), "over the socket\n0\n1\n2\n3\n4\n");
}

TEST_P(SandboxTest, PlacesAndCollectsFiles) {
  const Fd script = Must(MakeSealedFile("#!/bin/sh\nmkdir -p out/a; cp in/data out/a/b; : > c >d"));
  const Fd data = Must(MakeSealedFile("data"));
  Command command = Shell("");
  command.argv = {"./run"};
  command.files = {{"run", script.get(), true}, {"in/data", data.get()}};
  command.collect = {"out", "c", "./c", "missing"};
  EXPECT_THAT(Contents(Run(command)), ElementsAre(Pair("c", ""), Pair("out/a/b", "data")));
}

TEST_P(SandboxTest, CollectsNothingThroughALinkOrAFifo) {
  Command command = Shell(
      "ln -s /etc/passwd file; ln -s /etc folder; mkfifo fifo; echo x > locked; chmod 0 locked .");
  command.collect = {"file", "folder", "folder/passwd", "fifo", "."};
  EXPECT_THAT(Contents(Run(command)), ElementsAre(Pair("locked", "x\n")));
}

TEST_P(SandboxTest, SparseFilesDoNotMultiplyWhatIsCollected) {
  Command command = Shell("truncate -s 1M a b c d");
  command.collect = {"."};
  command.limits.disk_bytes = 2 * kMiB;
  const Report report = Run(command);
  EXPECT_EQ(report.files.size(), 2);
  EXPECT_TRUE(report.disk_full);
}

TEST_P(SandboxTest, MountsAtItsOwnPathWithoutTheFolderAround) {
  const std::filesystem::path tools = Folder("home/.tools");
  Must(WriteFile(tools / "tool", "tool\n"));
  Must(WriteFile(tools / "../diary", "secret"));
  Command command = Shell(absl::StrCat("cd ", tools.native(), "; cat tool ", MountPoint("file"),
                                       "; ls -A .. 2> /dev/null"));
  const std::string seen = landlock() ? "tool\ntool\n" : "tool\ntool\n.tools\n";
  command.mounts = {{tools, tools}, {tools / "tool", MountPoint("file")}};
  EXPECT_EQ(Output(command), seen);
  command.mounts.front() = {tools / "", tools / ""};
  EXPECT_EQ(Output(command), seen);
}

TEST_P(SandboxTest, MountsAPartOfEtcForOneRun) {
  Command command = Shell("cat /etc/group 2> /dev/null; ls /etc/passwd; mkdir /etc/a 2> /dev/null");
  command.mounts = {{"/etc/group", "/etc/group"}};
  EXPECT_EQ(Output(command), Must(ReadFile("/etc/group")) + "/etc/passwd\n");
  command.argv.back() = "mkdir /etc/a";
  EXPECT_THAT(Output(command), testing::ContainsRegex(Refusal()));
  EXPECT_THAT(Run(Shell(landlock() ? "cat /etc/group" : "test -e /etc/group")), ExitedWith(1));
}

TEST_P(SandboxTest, ResolvesPlaceholdersAnywhereInAWord) {
  Must(WriteFile(Folder("a") / "file", "mounted\n"));
  Command command = Shell(R"(cat "$1"; [ "$2" = "-I$PWD" ] && echo here; echo "$PATHS")");
  command.argv.insert(command.argv.end(),
                      {"sh", MountPoint("a") + "/file", "-I" + WorkingFolder()});
  command.environment.push_back(
      absl::StrCat("PATHS=", WorkingFolder(), MountPoint("a"), ":", MountPoint("unmounted"), "."));
  command.mounts = {{Folder("a"), MountPoint("a")}};
  EXPECT_EQ(OutputFromRoot(command), "mounted\nhere\n/box/a:/unmounted.\n");
}

TEST_P(SandboxTest, TakesNoOtherTextForAPlaceholder) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  std::string lookalike = MountPoint("probes");
  std::erase(lookalike, '\0');
  for (const std::string& text : {every_byte, lookalike, std::string("{program} $HOME %s")}) {
    Command command = Shell(R"(printf '%s|%s|%s' "$0" "$TEXT" "$1")");
    command.argv.push_back(text);
    command.argv.push_back(absl::StrCat(WorkingFolder(), text, WorkingFolder()));
    command.environment.push_back("TEXT=" + text);
    EXPECT_EQ(OutputFromRoot(command), absl::StrCat(text, "|", text, "|/box", text, "/box"));
  }
}

TEST_P(SandboxTest, SeesASourceThatWasReplaced) {
  Command command = Shell("cat " + MountPoint("cache") + "/file");
  for (const std::string version : {"old", "new"}) {
    std::filesystem::remove_all(Folder("cache"));
    Must(WriteFile(Folder("cache") / "file", version));
    command.mounts = {{Folder("cache"), MountPoint("cache")}};
    EXPECT_EQ(Output(command), version);
  }
}

TEST_P(SandboxTest, ItsOwnFailureIsAnError) {
  EXPECT_THAT(Failure(Probe("missing")).ToString(),
              testing::ContainsRegex(landlock() ? "cannot execute /.*/probes/missing"
                                                : "cannot execute /probes/missing"));
  Command command = Probe("trivial");
  command.mounts.push_back({Folder("a") / "missing", MountPoint("a")});
  EXPECT_THAT(Failure(command).ToString(), HasSubstr("cannot mount"));
  command.mounts.back() = {Folder("a"), "/usr/no-such-folder"};
  EXPECT_THAT(Failure(command).ToString(), HasSubstr("/usr/no-such-folder"));
  EXPECT_THAT(Run(Probe("trivial")), ExitedWith(0));
}

TEST_P(SandboxTest, AFileThatCannotBeLoadedEndsAsUnderAShell) {
  for (const char* bytes : {"#!/no/such/interpreter\n", "\177ELF and no more"}) {
    const Fd file = Must(MakeSealedFile(bytes));
    Command command = Probe("trivial");
    command.argv = {"./program"};
    command.files = {{"program", file.get(), /*executable=*/true}};
    EXPECT_THAT(Run(command), ExitedWith(126));
  }
}

TEST_P(SandboxTest, RefusesAMalformedCommand) {
  const Fd data = Must(MakeSealedFile("data"));
  std::vector<Command> commands(13, Probe("trivial"));
  commands[0].argv.clear();
  commands[1].argv.emplace_back(1, '\0');
  commands[2].argv.emplace_back(kMiB, 'x');
  commands[3].files = {{"../outside", data.get()}};
  commands[4].collect = {"/etc/passwd"};
  commands[5].mounts = {{Folder("a"), "/"}};
  commands[6].limits.memory_bytes = 0;
  commands[7].mounts = {{"/", "/"}};
  commands[8].mounts = {{Folder("a"), "/elsewhere"}};
  commands[9].mounts = {{Folder("a"), WorkingFolder()}};
  commands[10].mounts = {{Folder("a"), MountPoint("a") + "/below"}};
  commands[11].argv.emplace_back("a\0b\0c", 5);
  commands[12].environment = {"UNFINISHED=" + std::string(kPlaceholderPrefix) + "a"};
  for (const Command& command : commands) {
    EXPECT_TRUE(absl::IsInvalidArgument(Failure(command))) << &command - commands.data();
  }
}

TEST_P(SandboxTest, KillEndsOnlyItsOwnRun) {
  const SandboxLimits endless = {absl::InfiniteDuration(), absl::InfiniteDuration()};
  Process process = Start(Probe("consume sleep 100000", endless));
  const pid_t pid = process.pid();
  EXPECT_TRUE(Eventually(
      [&] { return Must(ReadFile(absl::StrCat("/proc/", pid, "/comm"))) == "consume\n"; }));
  pollfd ready{.fd = process.fd(), .events = POLLIN};
  EXPECT_EQ(poll(&ready, 1, 0), 0);
  process.Kill();
  EXPECT_EQ(poll(&ready, 1, 60'000), 1);
  EXPECT_THAT(Must(process.Wait()), EndedBy(Ending::kKilled));
  EXPECT_TRUE(IsGone(pid));

  Process ended = Start(Probe("trivial"));
  ready.fd = ended.fd();
  ASSERT_EQ(poll(&ready, 1, 60'000), 1);
  ended.Kill();
  EXPECT_EQ(ended.pid(), -1);
  EXPECT_THAT(Must(ended.Wait()), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume sleep 20")), ExitedWith(0));
}

TEST_P(SandboxTest, ProcessOutlivesItsSandboxAndKillsOnDestruction) {
  std::optional<Process> process = Start(Probe("consume sleep 100000"));
  const pid_t pid = process->pid();
  sandbox_.reset();
  EXPECT_FALSE(IsGone(pid));
  process.reset();
  EXPECT_TRUE(IsGone(pid));
}

TEST_P(SandboxTest, ThreadsRunCommandsAtOnce) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int code = 0; code < 4; ++code) {
    threads.emplace_back([this, code] {
      for (int i = 0; i < 20; ++i) {
        EXPECT_THAT(Run(Probe(absl::StrCat("consume exit ", code))), ExitedWith(code));
      }
    });
  }
}

}  // namespace
}  // namespace juiz
