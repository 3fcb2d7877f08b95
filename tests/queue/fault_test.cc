// Every acknowledged submission gets exactly one final verdict, the right one, whatever fails.
// JUIZ_FAULT_SUBMISSIONS and JUIZ_FAULT_SEED make a longer or another run.

#include <gmock/gmock.h>

#include <csignal>
#include <deque>
#include <iostream>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/queue/proxy.h"
#include "tests/support/contest.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::HasSubstr;

constexpr int kSubmissionsInARound = 40;
constexpr int kLeaseSeconds = 2;

int Setting(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::stoi(text);
}

struct Entry {
  v1::CreateSubmissionRequest request;
  v1::Verdict verdict;
  std::string output;
  std::string id;
  // The first final judgement that a caller saw, while things were still failing.
  std::string seen;
};

// Each run lasts a little, so that a fault finds some under way.
Entry MakeEntry(int index, std::mt19937& random) {
  const std::string right = SumProgram(R"(usleep(20000); printf("%d\n", a + b);)");
  Entry entry;
  switch (random() % 6) {
    case 0:
      entry = {InC("sum", SumProgram(R"(usleep(20000); printf("%d\n", a < 99 ? a + b : 0);)")),
               v1::VERDICT_WRONG_ANSWER};
      break;
    case 1:
      entry = {InC("sum", SumProgram("usleep(20000); return 1;")), v1::VERDICT_RUNTIME_ERROR};
      break;
    case 2:
      entry = {InC("sum", "not C"), v1::VERDICT_COMPILE_ERROR};
      break;
    case 3:
      entry = {InC("sum", right), v1::VERDICT_ACCEPTED};
      break;
    default:
      entry = {InCOn(absl::StrCat(index, " 1"), right), v1::VERDICT_UNCHECKED,
               absl::StrCat(index + 1, "\n")};
  }
  entry.request.set_idempotency_key(absl::StrCat(index));
  return entry;
}

class Faults : public testing::Test {
 protected:
  void Begin(bool on_postgres, int node_count) {
    contest_.emplace(on_postgres, std::vector<std::string>());
    if (on_postgres) {
      Must(MakeFolders(contest_->folder() / "proxy"));
      proxy_.emplace(contest_->folder() / "proxy/.s.PGSQL.5432", contest_->postgres()->socket());
    }
    nodes_.resize(node_count);
    for (int node = 0; node < node_count; ++node) {
      Restart(node);
      platforms_.emplace_back(nodes_[node]->address(), "", absl::Seconds(1));
    }
    contest_->ImportSum(*nodes_[0]);
  }

  // The last node reaches PostgreSQL through the proxy.
  void Restart(int node) {
    std::vector<std::string> flags = {
        "--listen",     absl::StrCat("unix:", contest_->folder().native(), "/node-", node),
        "--slots",      "2",
        "--lease-time", absl::StrCat(kLeaseSeconds)};
    if (proxy_ && node + 1 == std::ssize(nodes_)) {
      const TestPostgres& postgres = *contest_->postgres();
      flags.insert(flags.end(), {"--database",
                                 absl::StrReplaceAll(postgres.url(),
                                                     {{postgres.socket().parent_path().native(),
                                                       (contest_->folder() / "proxy").native()}})});
      ASSERT_NE(flags.back(), postgres.url());
    }
    nodes_[node].reset();
    nodes_[node] = contest_->Start(flags, node);
  }

  // Waits until the node claims something, for as long as there may be something to claim.
  void AwaitClaim(int node) const {
    const size_t start = nodes_[node]->Log().size();
    for (int i = 0;
         i < 200 && nodes_[node]->Log().find("event=claimed", start) == std::string::npos; ++i) {
      absl::SleepFor(absl::Milliseconds(5));
    }
  }

  void Kill() {
    for (int i = 0; i < 2; ++i) {
      const int node = random_() % nodes_.size();
      AwaitClaim(node);
      Restart(node);
    }
  }

  // With all that it runs, as when a virtual machine is paused.
  void Freeze() {
    const int node = random_() % nodes_.size();
    AwaitClaim(node);
    std::vector<pid_t> frozen = Descendants(nodes_[node]->pid());
    frozen.insert(frozen.begin(), nodes_[node]->pid());
    for (const pid_t pid : frozen) kill(pid, SIGSTOP);
    absl::SleepFor(absl::Seconds(2 * kLeaseSeconds));
    for (const pid_t pid : frozen) kill(pid, SIGCONT);
  }

  void CrashTheDatabase() {
    AwaitClaim(0);
    contest_->postgres()->Crash();
    contest_->postgres()->Start();
  }

  void CutOff() {
    AwaitClaim(nodes_.size() - 1);
    proxy_->SetCut(true);
    absl::SleepFor(absl::Seconds(2 * kLeaseSeconds));
    proxy_->SetCut(false);
  }

  // Sends each to one node after another until it is acknowledged, and looks at those before.
  void Submit(size_t first, size_t end) {
    size_t node = first;
    for (size_t i = first; i < end; ++i) {
      ASSERT_TRUE(Eventually([&] {
        const absl::StatusOr<v1::Submission> created =
            platforms_[node % platforms_.size()].Create(entries_[i].request);
        if (created.ok()) entries_[i].id = created->id();
        node += !created.ok() || i % 10 == 0;
        return created.ok();
      }));
      if (i < kSubmissionsInARound) continue;
      Entry& before = entries_[i - kSubmissionsInARound];
      const absl::StatusOr<v1::Submission> found =
          platforms_[node % platforms_.size()].Get(before.id);
      EXPECT_FALSE(absl::IsNotFound(found.status())) << before.id;
      if (found.ok() && found->state() == v1::SUBMISSION_STATE_DONE)
        before.seen = found->judgement().DebugString();
    }
  }

  void Endure(const std::vector<void (Faults::*)()>& faults) {
    const int count = Setting("JUIZ_FAULT_SUBMISSIONS", 4 * kSubmissionsInARound);
    for (int i = 0; i < count; ++i) entries_.push_back(MakeEntry(i, random_));
    int rounds = 0;
    for (int first = 0; first < count; first += kSubmissionsInARound) {
      const std::jthread submitter(
          [&] { Submit(first, std::min(count, first + kSubmissionsInARound)); });
      (this->*faults[rounds++ % faults.size()])();
    }

    int interrupted = 0;
    for (const Entry& entry : entries_) {
      v1::Submission submission;
      ASSERT_TRUE(Eventually([&] {
        submission =
            platforms_[random_() % platforms_.size()].Get(entry.id).value_or(v1::Submission());
        return submission.state() == v1::SUBMISSION_STATE_DONE;
      })) << entry.id;
      const v1::Judgement& judgement = submission.judgement();
      ASSERT_EQ(judgement.summary().verdict(), entry.verdict) << submission.DebugString();
      ASSERT_EQ(judgement.tests_size(), entry.request.has_own_test() ? 1 : 3)
          << submission.DebugString();
      EXPECT_EQ(judgement.tests(0).output(), entry.output);
      EXPECT_THAT(entry.seen, testing::AnyOf("", judgement.DebugString()));
      interrupted += judgement.attempt() > 1;
    }
    EXPECT_EQ(contest_->Query("SELECT count(*) FROM submissions"), absl::StrCat(count));
    EXPECT_EQ(contest_->Query("SELECT count(*), count(DISTINCT submission) FROM judgements"),
              absl::StrCat(count, "|", count));
    EXPECT_EQ(contest_->Query("SELECT count(*) FROM queue"), "0");
    EXPECT_GT(interrupted, 0);
    std::cout << count << " submissions, " << rounds << " rounds of faults, " << interrupted
              << " claimed more than once\n";
  }

  static auto ClusterFaults() {
    return std::vector{&Faults::Kill, &Faults::Freeze, &Faults::CrashTheDatabase, &Faults::CutOff};
  }
  static auto Kills() { return std::vector{&Faults::Kill}; }

  std::mt19937 random_{static_cast<unsigned>(Setting("JUIZ_FAULT_SEED", 1))};
  std::optional<Contest> contest_;
  std::optional<Proxy> proxy_;
  std::vector<std::unique_ptr<Contest::Node>> nodes_;
  std::deque<Platform> platforms_;
  std::vector<Entry> entries_;
};

TEST_F(Faults, ThreeNodesOnPostgres) {
  Begin(/*on_postgres=*/true, 3);
  Endure(ClusterFaults());
}

TEST_F(Faults, OneNodeOnSqlite) {
  Begin(/*on_postgres=*/false, 1);
  Endure(Kills());
}

TEST_F(Faults, APausedMachineBlamesNoProgramForTheTime) {
  contest_.emplace(/*on_postgres=*/false);
  const auto node = contest_->Start();
  v1::CreateSubmissionRequest request =
      InCOn("1 2", SumProgram("for (int i = 0; i < 8; ++i) usleep(100000);"));
  request.mutable_own_test()->mutable_limits()->set_time_seconds(0.5);
  const std::string id = Must(node->Create(request)).id();
  ASSERT_TRUE(Eventually([&] { return Must(node->Get(id)).judgement().has_compile(); }));
  std::vector<pid_t> frozen = Descendants(node->pid());
  frozen.push_back(node->pid());
  for (const pid_t pid : frozen) kill(pid, SIGSTOP);
  absl::SleepFor(absl::Seconds(2.5));
  for (const pid_t pid : frozen) kill(pid, SIGCONT);
  EXPECT_EQ(VerdictOf(Must(node->Await(id))), v1::VERDICT_UNCHECKED);
}

TEST_F(Faults, AFullDiskRefusesClearlyAndLosesNothing) {
  contest_.emplace(/*on_postgres=*/false);
  const std::string data = contest_->DataOf(0);
  Must(MakeFolders(data));
  const auto node = contest_->Start({"--slots", "1"}, 0, OnSmallDisk(data, 64));
  contest_->ImportSum(*node);
  // Each is a program of its own, which has yet to be compiled onto that disk.
  std::vector<std::string> acknowledged;
  const auto submit = [&] {
    const absl::StatusOr<v1::Submission> created = node->Create(InC(
        "sum", absl::StrCat(SumProgram(), "// ", acknowledged.size(), std::string(200'000, '.'))));
    if (created.ok()) acknowledged.push_back(created->id());
    return created.status();
  };
  for (int i = 0; i < 8; ++i) Must(submit());

  const std::string filler = absl::StrCat("/proc/", node->pid(), "/root", data, "/filler");
  ASSERT_FALSE(WriteFile(filler, std::string(64 << 20, 'x')).ok());
  absl::Status refusal;
  while (refusal.ok()) refusal = submit();
  EXPECT_TRUE(absl::IsResourceExhausted(refusal)) << refusal;
  EXPECT_THAT(std::string(refusal.message()), HasSubstr("juiz.db is full"));
  for (const std::string& id : acknowledged) Must(node->Get(id));
  absl::SleepFor(absl::Seconds(1));

  std::filesystem::remove(filler);
  Must(submit());
  for (const std::string& id : acknowledged)
    EXPECT_EQ(VerdictOf(Must(node->Await(id))), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(Must(node->List()).submissions_size(), acknowledged.size());
}

}  // namespace
}  // namespace juiz
