#ifndef JUIZ_TESTS_SANDBOX_FIXTURE_H_
#define JUIZ_TESTS_SANDBOX_FIXTURE_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/base/files.h"
#include "services/sandbox/sandbox.h"
#include "tests/support/support.h"

namespace juiz {

enum class Mode {
  // With whatever cgroup the host gives.
  kAsStarted,
  kWithoutCgroup,
  // Only when the tests start as root: otherwise the other two are this already.
  kOrdinaryUser,
  // In these, the helper runs under a filter that refuses namespaces.
  kLandlock,
  kLandlockOrdinaryUser,
  // With only the features of Linux 5.19, with no cgroup, and never as root.
  kLandlockOldest,
};

// Each test runs in every mode. The probes are mounted at MountPoint("probes").
class SandboxTest : public testing::TestWithParam<Mode> {
 protected:
  void SetUp() override;
  void TearDown() override;

  bool landlock() const { return GetParam() >= Mode::kLandlock; }
  bool without_cgroup() const {
    return GetParam() == Mode::kWithoutCgroup || GetParam() == Mode::kLandlockOldest;
  }
  // The words for an attempt to write where a run may not.
  std::string Refusal() const {
    return landlock() ? "Permission denied|not permitted|Read-only" : "Read-only file system";
  }

  std::filesystem::path Program(const std::string& name) const { return programs_->path() / name; }
  Sandbox::Options Options() const;
  void Reopen(const Sandbox::Options& options) { sandbox_ = Must(Sandbox::Open(options)); }

  // `line` is a probe's name and arguments, parted by spaces.
  Command Probe(const std::string& line, const SandboxLimits& limits = {}) const;
  Command Shell(const std::string& script) const;

  Process Start(const Command& command) { return Must(sandbox_->Start(command)); }
  Report Run(const Command& command) { return Must(Start(command).Wait()); }
  // The error from Start or Wait.
  absl::Status Failure(const Command& command);
  // Standard output and standard error, together.
  std::string Output(Command command);
  // The same, but the random folder that holds a run's own under Landlock is taken out of paths.
  std::string OutputFromRoot(const Command& command);
  // A probe's exit code outside the sandbox, to show that what it tries can be done.
  int Unconfined(const std::string& line) const;

  // A new folder that a program could read, within one that only its owner can enter.
  std::filesystem::path Folder(const std::string& name) const;

  std::unique_ptr<Sandbox> sandbox_;

 private:
  std::optional<TempDir> programs_;
  std::optional<TempDir> private_;
  bool changed_user_ = false;
};

// These run in the modes of one way of confining.
class NamespaceTest : public SandboxTest {};
class LandlockTest : public SandboxTest {};

// Calls `body` in a forked process that exits when it returns.
pid_t Fork(absl::FunctionRef<void()> body);

bool Readable(const Fd& fd);

// Closes the writing end, and waits for one byte.
void AwaitOutput(Pipe& pipe);

bool IsGone(pid_t pid);

pid_t ParentOf(pid_t pid);

std::string Describe(const Report& report);

MATCHER_P(ExitedWith, code, "") {
  *result_listener << Describe(arg);
  return arg.ending == Ending::kExited && arg.exit_code == code;
}

MATCHER_P(EndedBy, ending, "") {
  *result_listener << Describe(arg);
  return arg.ending == ending;
}

}  // namespace juiz

#endif  // JUIZ_TESTS_SANDBOX_FIXTURE_H_
