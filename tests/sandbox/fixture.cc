#include "tests/sandbox/fixture.h"

#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <regex>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/child.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kOrdinaryId = 54321;

std::vector<Mode> Modes(bool namespaces, bool landlock) {
  std::vector<Mode> modes;
  if (namespaces) modes = {Mode::kAsStarted, Mode::kWithoutCgroup};
  if (namespaces && geteuid() == 0) modes.push_back(Mode::kOrdinaryUser);
  if (landlock) modes.insert(modes.end(), {Mode::kLandlock, Mode::kLandlockOldest});
  if (landlock && geteuid() == 0) modes.push_back(Mode::kLandlockOrdinaryUser);
  return modes;
}

std::string ModeName(const testing::TestParamInfo<Mode>& mode) {
  constexpr const char* kNames[] = {"AsStarted", "WithoutCgroup",        "OrdinaryUser",
                                    "Landlock",  "LandlockOrdinaryUser", "LandlockOldest"};
  return kNames[static_cast<int>(mode.param)];
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Modes, SandboxTest, testing::ValuesIn(Modes(true, true)), ModeName);
INSTANTIATE_TEST_SUITE_P(Modes, NamespaceTest, testing::ValuesIn(Modes(true, false)), ModeName);
INSTANTIATE_TEST_SUITE_P(Modes, LandlockTest, testing::ValuesIn(Modes(false, true)), ModeName);

void SandboxTest::SetUp() {
  umask(022);
  // The build may be where an ordinary user cannot reach.
  programs_ = Must(TempDir::Create());
  fs::copy(InstallRoot() / "test-bin/probes", programs_->path());
  fs::copy(InstallRoot() / "libexec/juiz/juiz-sandbox", programs_->path());
  fs::copy(InstallRoot() / "libexec/juiz/fork.so", programs_->path());
  fs::copy(InstallRoot() / "test-bin/refusing", programs_->path());
  for (const std::string refused : {"namespaces", "both"}) {
    Must(WriteFile(Program("without-" + refused),
                   absl::StrCat("#!/bin/sh\nexec '", Program("refusing").native(), "' ", refused,
                                " '", Program("juiz-sandbox").native(), "'\n")));
  }
  fs::permissions(programs_->path(), fs::perms{0755});
  for (const fs::path& program : fs::directory_iterator(programs_->path())) {
    fs::permissions(program, fs::perms{0755});
  }
  changed_user_ =
      geteuid() == 0 && (GetParam() == Mode::kOrdinaryUser || GetParam() > Mode::kLandlock);
  if (changed_user_) {
    // The saved ids lead back to root, and are lost on exec.
    ASSERT_EQ(setresgid(kOrdinaryId, kOrdinaryId, 0), 0);
    ASSERT_EQ(setresuid(kOrdinaryId, kOrdinaryId, 0), 0);
  }
  private_ = Must(TempDir::Create());
  Reopen(Options());
  ASSERT_EQ(sandbox_->mode(), landlock() ? SandboxMode::kLandlock : SandboxMode::kNamespaces);
}

void SandboxTest::TearDown() {
  sandbox_.reset();
  if (changed_user_) {
    ASSERT_EQ(setresuid(0, 0, 0), 0);
    ASSERT_EQ(setresgid(0, 0, 0), 0);
  }
}

Sandbox::Options SandboxTest::Options() const {
  return {.use_cgroups = !without_cgroup(),
          .max_landlock_abi = GetParam() == Mode::kLandlockOldest ? 2 : INT_MAX,
          .helper = Program(landlock() ? "without-namespaces" : "juiz-sandbox")};
}

Command SandboxTest::Probe(const std::string& line, const SandboxLimits& limits) const {
  return {.argv = absl::StrSplit(MountPoint("probes") + "/" + line, ' '),
          .mounts = {{programs_->path(), MountPoint("probes")}},
          .limits = limits};
}

Command SandboxTest::Shell(const std::string& script) const {
  Command command = Probe("");
  command.argv = {"/bin/sh", "-c", script};
  command.environment = {"PATH=/usr/bin:/bin:" + MountPoint("probes")};
  if (landlock()) command.environment.push_back("TMPDIR=" + TemporaryFolder());
  return command;
}

absl::Status SandboxTest::Failure(const Command& command) {
  absl::StatusOr<Process> process = sandbox_->Start(command);
  return process.ok() ? process->Wait().status() : process.status();
}

std::string SandboxTest::Output(Command command) {
  Pipe output = Must(MakePipe());
  command.descriptors.resize(std::max<size_t>(3, command.descriptors.size()), -1);
  command.descriptors[1] = command.descriptors[2] = output.write.get();
  Process process = Start(command);
  output.write.Close();
  std::string text = Must(ReadToEnd(output.read.get()));
  Must(process.Wait());
  return text;
}

std::string SandboxTest::OutputFromRoot(const Command& command) {
  std::string output = Output(command);
  if (!landlock()) return output;
  const std::string parent = fs::canonical(fs::temp_directory_path());
  return std::regex_replace(output, std::regex(parent + "/juiz-run-[0-9a-z]+"), "");
}

int SandboxTest::Unconfined(const std::string& line) const {
  std::vector<std::string> argv = absl::StrSplit(line, ' ');
  argv[0] = programs_->path() / argv[0];
  const int status = Must(Child::Spawn({.argv = argv})).Wait().value();
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

fs::path SandboxTest::Folder(const std::string& name) const {
  fs::path folder = private_->path() / name;
  Must(MakeFolders(folder));
  return folder;
}

pid_t Fork(absl::FunctionRef<void()> body) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    body();
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

bool Readable(const Fd& fd) {
  pollfd event{.fd = fd.get(), .events = POLLIN};
  return poll(&event, 1, 0) == 1;
}

void AwaitOutput(Pipe& pipe) {
  pipe.write.Close();
  char byte = 0;
  ASSERT_EQ(Must(ReadSome(pipe.read.get(), &byte, 1)), 1);
}

bool IsGone(pid_t pid) {
  const absl::StatusOr<std::string> status = ReadFile(absl::StrCat("/proc/", pid, "/status"));
  return !status.ok() || absl::StrContains(*status, "(zombie)");
}

pid_t ParentOf(pid_t pid) {
  const std::string status = Must(ReadFile(absl::StrCat("/proc/", pid, "/status")));
  return std::stoi(status.substr(status.find("PPid:") + 5));
}

std::string Describe(const Report& report) {
  return absl::StrCat("ending ", static_cast<int>(report.ending), ", exit code ", report.exit_code,
                      ", signal ", report.signal, ", CPU ", absl::FormatDuration(report.cpu_time),
                      ", wall ", absl::FormatDuration(report.wall_time), ", ",
                      report.peak_memory_bytes / kKiB, " KiB");
}

}  // namespace juiz
