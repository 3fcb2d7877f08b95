// How the sandbox gets on with its host: cgroups, refusals and advice.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/reasons.h"
#include "services/sandbox/cgroup_parent.h"
#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Level = HostFact::Level;

std::vector<fs::path> CgroupsOf(pid_t server) {
  std::vector<fs::path> found;
  for (const fs::path& folder : FindCgroupParent().value_or(CgroupParent()).folders) {
    for (const fs::path& path : fs::directory_iterator(folder)) {
      const std::string name = path.filename();
      if (name.starts_with("juiz-") && absl::StrContains(name, absl::StrCat("-", server, "-"))) {
        found.push_back(path);
      }
    }
  }
  return found;
}

TEST_P(SandboxTest, SaysHowLimitsAreEnforced) {
  const CgroupVersion version = sandbox_->cgroup_version();
  // Set by scripts/test-cgroup2, which knows what the host offers.
  const char* expected = std::getenv("JUIZ_TEST_CGROUP");
  if (without_cgroup()) {
    EXPECT_EQ(version, CgroupVersion::kNone);
  } else if (GetParam() == Mode::kAsStarted && expected != nullptr) {
    EXPECT_EQ(version, expected == std::string("v2") ? CgroupVersion::kV2 : CgroupVersion::kNone);
  }
  const std::vector<HostFact> facts = sandbox_->Facts();
  const auto limits = std::ranges::find(facts, "limits", &HostFact::topic);
  ASSERT_NE(limits, facts.end());
  EXPECT_EQ(limits->level, version == CgroupVersion::kNone ? Level::kWarning : Level::kOk);
  for (const HostFact& fact : facts) EXPECT_EQ(fact.remedy.empty(), fact.level == Level::kOk);
}

TEST_P(SandboxTest, RemovesItsCgroups) {
  EXPECT_THAT(Run(Probe("consume touch 8")), ExitedWith(0));
  {
    const Process process = Start(Probe("consume sleep 100000"));
    ASSERT_GT(process.pid(), 0);
    EXPECT_EQ(CgroupsOf(getpid()).empty(), sandbox_->cgroup_version() == CgroupVersion::kNone);
  }
  sandbox_.reset();
  EXPECT_THAT(CgroupsOf(getpid()), IsEmpty());
}

TEST_P(SandboxTest, NothingOutlivesAKilledServer) {
  for (const bool parent_too : {false, true}) {
    Pipe news = Must(MakePipe());
    const pid_t server = Fork([&] {
      Reopen(Options());
      const Process process = Start(Probe("consume sleep 100000"));
      Must(WriteAll(news.write.get(), absl::StrCat(process.pid())));
      news.write.Close();
      pause();
    });
    news.write.Close();
    const pid_t program = std::stoi(Must(ReadToEnd(news.read.get())));
    const pid_t supervisor = ParentOf(program);
    if (parent_too) kill(ParentOf(supervisor), SIGKILL);
    kill(server, SIGKILL);
    waitpid(server, nullptr, 0);
    EXPECT_TRUE(Eventually([&] { return IsGone(program) && IsGone(supervisor); }));
    // Then it falls to the next server.
    if (parent_too) Must(Sandbox::Open(Options()));
    EXPECT_TRUE(Eventually([&] { return CgroupsOf(server).empty(); }));
  }
}

TEST_P(SandboxTest, ALostHelperIsAnErrorAndIsReplaced) {
  Process process = Start(Probe("consume sleep 100000"));
  kill(ParentOf(process.pid()), SIGKILL);
  EXPECT_THAT(process.Wait().status().ToString(), HasSubstr("lost the sandbox's helper"));

  process = Start(Probe("consume sleep 100000"));
  const pid_t idle = ParentOf(process.pid());
  process.Kill();
  Must(process.Wait());
  kill(idle, SIGKILL);
  ASSERT_TRUE(Eventually([&] { return IsGone(idle); }));
  EXPECT_THAT(Run(Probe("trivial")), ExitedWith(0));
}

TEST_P(SandboxTest, RefusesWhereItCannotConfine) {
  Sandbox::Options options = Options();
  options.helper = Program("without-both");
  EXPECT_THAT(Sandbox::Open(options).status().ToString(),
              AllOf(HasSubstr("cannot make namespaces"), HasSubstr(ConfinementRemedy()),
                    HasSubstr("cannot use Landlock")));
  options.mode = SandboxMode::kLandlock;
  EXPECT_THAT(Sandbox::Open(options).status().ToString(), HasSubstr("cannot use Landlock"));
}

TEST_P(NamespaceTest, ProcessesAreLimitedUnderAnyMappingOfUsers) {
  // If the test is root, this user is the host's root under another id.
  const fs::path wrapper = Folder("mapped") / "helper";
  Must(WriteFile(wrapper, absl::StrCat("#!/bin/sh\nexec unshare -U --map-user=1 --map-group=1 '",
                                       Program("juiz-sandbox").native(), "'\n")));
  fs::permissions(wrapper, fs::perms{0755});
  Sandbox::Options options = Options();
  options.helper = wrapper;
  Reopen(options);
  EXPECT_EQ(sandbox_->mode(), geteuid() == 0 ? SandboxMode::kLandlock : SandboxMode::kNamespaces);
  EXPECT_THAT(Run(Probe("consume processes 9", {.processes = 8})), ExitedWith(EAGAIN));
}

TEST_P(LandlockTest, FallsBackOnlyIfItMay) {
  Sandbox::Options options = Options();
  options.may_fall_back = false;
  EXPECT_EQ(FactOf(Sandbox::Open(options).status(), kReasonKey), reason::kLandlockNotChosen);
  options.mode = SandboxMode::kLandlock;
  EXPECT_EQ(Must(Sandbox::Open(options))->Facts().at(0).level, Level::kOk);
  EXPECT_EQ(sandbox_->Facts().at(0).level, Level::kWarning);
}

TempDir MakeHost(const std::map<std::string, std::string>& files) {
  TempDir root = Must(TempDir::Create());
  for (const auto& [name, text] : files) Must(WriteFile(root.path() / name, text));
  return root;
}

TEST(HostTest, RemedyFitsTheHost) {
  const auto docker = HasSubstr("--security-opt seccomp=unconfined");
  const auto ubuntu = HasSubstr("Ubuntu 24.04");
  const auto remedy = [](const std::string& file, const std::string& text) {
    return ConfinementRemedy(MakeHost({{file, text}}).path());
  };
  EXPECT_THAT(remedy(".dockerenv", ""), AllOf(docker, Not(ubuntu)));
  EXPECT_THAT(remedy("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n"),
              AllOf(ubuntu, Not(docker)));
  EXPECT_THAT(remedy("proc/sys/user/max_user_namespaces", "0\n"), HasSubstr("max_user_namespaces"));
  EXPECT_THAT(remedy("proc/sys/user/max_user_namespaces", "9000\n"), AllOf(docker, ubuntu));
}

TEST(HostTest, TellsQuietSettingsFromNoisy) {
  const struct {
    const char* file;
    const char* quiet;
    const char* noisy;
  } settings[] = {
      {"sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance\n", "powersave\n"},
      {"sys/devices/system/cpu/intel_pstate/no_turbo", "1\n", "0\n"},
      {"sys/devices/system/cpu/cpufreq/boost", "0\n", "1\n"},
      {"sys/devices/system/cpu/smt/active", "0\n", "1\n"},
      {"sys/kernel/mm/transparent_hugepage/enabled", "always [madvise]\n", "[always] madvise\n"},
      {"proc/swaps", "Filename Type\n", "Filename Type\n/swapfile file\n"},
      {"proc/cpuinfo", "flags : fpu sse\n", "flags : fpu hypervisor sse\n"},
      {"proc/loadavg", "0.10 9.00 9.00 1/99 5\n", "9000.00 0.10 0.10 1/99 5\n"}};
  for (const auto& [file, quiet, noisy] : settings) {
    EXPECT_EQ(TimingFacts(MakeHost({{file, quiet}}).path()).at(0).level, Level::kOk) << file;
    EXPECT_EQ(TimingFacts(MakeHost({{file, noisy}}).path()).at(0).level, Level::kWarning) << file;
  }
  EXPECT_THAT(TimingFacts(MakeHost({}).path()), IsEmpty());
}

}  // namespace
}  // namespace juiz
