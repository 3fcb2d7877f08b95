// The Queue in this process, with a real judge and SQLite, and a clock that the tests set.

#include "absl/strings/str_replace.h"
#include "services/base/digest.h"
#include "services/base/future.h"
#include "services/queue/queue.h"
#include "services/store/folder_store.h"
#include "services/store/sqlite.h"
#include "tests/queue/fixture.h"

namespace juiz {
namespace {

using absl::StatusCode;
using testing::IsEmpty;
using testing::Pair;

// Passes statements on, with a clock's time in place of {now}.
class SqlWithClock final : public Sql {
 public:
  SqlWithClock(Sql& sql, absl::Time now) : sql_(sql), now_(absl::StrCat(absl::ToUnixMillis(now))) {}

  absl::Status Send(absl::string_view statement, Parameters parameters) override {
    return Run(statement, parameters);
  }
  absl::Status RunScript(const std::string& script) override { return sql_.RunScript(script); }
  absl::Status Exclude(absl::string_view name) override { return sql_.Exclude(name); }
  absl::Status Notify(absl::string_view news) override { return sql_.Notify(news); }

 private:
  absl::Status Execute(absl::string_view statement, Parameters parameters, Visitor visit) override {
    return sql_.Run(absl::StrReplaceAll(statement, {{"{now}", now_}}), parameters, visit);
  }

  Sql& sql_;
  const std::string now_;
};

class SqliteWithClock final : public Database {
 public:
  SqliteWithClock(const std::string& file, Clock clock)
      : sqlite_(OpenSqlite(file)), clock_(std::move(clock)) {}

  absl::Status Read(Work work) override {
    return sqlite_->Read([&](Sql& sql) { return Do(work, sql); });
  }
  absl::Status Write(Work work) override {
    return sqlite_->Write([&](Sql& sql) { return Do(work, sql); });
  }
  std::shared_ptr<void> Listen(Listener listener) override {
    return sqlite_->Listen(std::move(listener));
  }

 private:
  absl::Status Do(Work work, Sql& sql) const {
    SqlWithClock timed(sql, clock_());
    return work(timed);
  }

  const std::unique_ptr<Database> sqlite_;
  const Clock clock_;
};

class InProcessQueue : public WithFiles {
 protected:
  void Start(int slots, QueueOptions options = {}) {
    clock_.Advance(absl::Hours(24));
    options.clock = clock_.clock();
    // No jump of the clock ends a lease.
    options.lease = absl::Hours(1'000'000);
    judge_ = Must(Judge::Open({.data_folder = Path("data"), .slots = slots}));
    library_.emplace(*judge_, store_);
    queue_.emplace(database_, *judge_, *library_, std::move(options));
  }

  static v1::CreateSubmissionRequest Echo(const std::string& text,
                                          const std::string& problem = "") {
    v1::CreateSubmissionRequest request;
    request.set_problem(problem);
    if (problem.empty()) request.mutable_own_test()->set_answer("hello\n");
    v1::SourceFile& file = *request.mutable_source()->add_files();
    file.set_name("a.sh");
    file.set_content("echo " + text);
    return request;
  }

  absl::StatusOr<v1::Submission> Create(const v1::CreateSubmissionRequest& request,
                                        const Origin& origin = {}, const Caller& caller = {"ana"}) {
    const auto create = [&](const auto& reply) { queue_->Create(caller, request, origin, reply); };
    JUIZ_ASSIGN_OR_RETURN(const v1::CreateSubmissionResponse response,
                          Ask<absl::StatusOr<v1::CreateSubmissionResponse>>(create).get());
    return response.submission();
  }

  absl::StatusOr<StoredSubmission> Read(const std::string& id) {
    return queue_->Read(admin_, {id});
  }
  bool IsDone(const std::string& id) {
    return Must(Read(id)).submission.state() == v1::SUBMISSION_STATE_DONE;
  }

  std::string Judged(const v1::CreateSubmissionRequest& request, const Origin& origin = {}) {
    std::string id = Must(Create(request, origin)).id();
    EXPECT_TRUE(Eventually([&] { return IsDone(id); }));
    return id;
  }

  void Import(const std::string& id, const std::map<std::string, std::string>& files) {
    Manifest manifest(id);
    std::map<std::string, std::string> by_digest;
    for (const auto& [path, bytes] : files) {
      Must(manifest.Add(path, {{Digest(bytes), std::ssize(bytes)}}));
      by_digest[Digest(bytes)] = bytes;
    }
    const Cancellation never;
    const std::unique_ptr<Draft> draft = Must(store_.Begin(manifest, never));
    for (const Blob& blob : draft->missing()) {
      StringSource source(by_digest.at(blob.digest));
      Must(draft->Receive(blob, source));
    }
    Must(draft->Commit());
    Must(draft->Finish("", /*replace=*/false));
    Must(store_.Point(id, manifest.Version()));
  }

  // Its interactor is in Python, and its checker in C.
  void ImportInteractive() {
    Import("talk", {{"problem.xml", R"(<problem><judging><testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual"/></tests></testset></judging>
<assets><checker><source path="check.c"/></checker>
<interactor><source path="talk.py"/></interactor></assets></problem>)"},
                    {"tests/01", "1\n"},
                    {"tests/01.a", "2\n"},
                    {"check.c", "int main(void) { return 0; }"},
                    {"talk.py", "input()"}});
  }

  static AbilitySet Languages(const std::vector<std::string>& ids) {
    AbilitySet languages;
    for (const std::string& id : ids) languages.insert(Ability::Language(id));
    return languages;
  }

  // Stands in for another node of the cluster, which claims nothing.
  void Announce(const std::string& node, const AbilitySet& abilities) {
    Must(database_.Write(
        [&](Sql& sql) { return AnnounceNode(sql, node, abilities, absl::Hours(1'000'000)); }));
  }

  const Caller admin_{"jury", Role::kAdmin};
  FakeClock clock_;
  SqliteWithClock database_{Path("store/juiz.db"), clock_.clock()};
  FolderStore store_{database_, Path("store"), kGiB};
  std::unique_ptr<Judge> judge_;
  std::optional<Library> library_;
  std::optional<Queue> queue_;
};

TEST_F(InProcessQueue, AnOriginGetsBackItsOwnSubmissionsWithItsData) {
  Start(1);
  const std::string data("\0\xFF any bytes", 12);
  const std::string right = Judged(Echo("hello"), {"quiz", 7, data});
  const std::string wrong = Judged(Echo("bye"), {"quiz", 8});
  const std::string other = Judged(Echo("hello"), {"exam", 7});
  const std::string plain = Judged(Echo("hello"));

  const StoredSubmission whole =
      Must(queue_->Read({"ana"}, {right, "quiz", /*with_request=*/true}));
  EXPECT_EQ(whole.origin.data, data);
  EXPECT_EQ(whole.request.SerializeAsString(), Echo("hello").SerializeAsString());
  EXPECT_EQ(whole.submission.judgement().tests(0).output(), "hello\n");
  EXPECT_EQ(Must(Read(right)).origin.tag, 7);
  EXPECT_EQ(Must(Read(right)).origin.data, "");
  EXPECT_THAT(Must(queue_->ListIds("quiz", 0, 9)).ids, ElementsAre(wrong, right));
  EXPECT_THAT(Must(queue_->ListIds("quiz", 1, 9)).ids, ElementsAre(right));
  const OriginCounts counts = Must(queue_->Count("quiz"));
  EXPECT_THAT(counts.by_tag, ElementsAre(Pair(7, 1), Pair(8, 1)));
  EXPECT_THAT(counts.by_verdict,
              ElementsAre(Pair(v1::VERDICT_ACCEPTED, 1), Pair(v1::VERDICT_WRONG_ANSWER, 1)));
  EXPECT_THAT(counts.by_day, ElementsAre(Pair(1, 2)));

  for (const std::string& id : {other, plain}) {
    EXPECT_TRUE(absl::IsNotFound(queue_->Read(admin_, {id, "quiz"}).status()));
    EXPECT_TRUE(absl::IsNotFound(queue_->Delete(admin_, "quiz", id).status()));
  }
  EXPECT_TRUE(Must(queue_->Delete(admin_, "quiz", right)));
  EXPECT_EQ(Must(queue_->ListIds("quiz", 0, 9)).total, 1);
}

TEST_F(InProcessQueue, ReadingByOriginHidesWhatASubmitterMayNotSee) {
  Start(1);
  Import("secret", {{"1.in", "1\n"}, {"1.ans", "the answer\n"}});
  const std::string id = Judged(Echo("guess", "secret"), {"quiz"});
  const auto shown = [&](const Caller& caller) {
    return Must(queue_->Read(caller, {id, "quiz"})).submission.SerializeAsString();
  };
  EXPECT_THAT(shown(admin_), HasSubstr("the answer"));
  EXPECT_THAT(shown({"ana"}), Not(HasSubstr("the answer")));
  EXPECT_TRUE(absl::IsNotFound(queue_->Read({"bob"}, {id, "quiz"}).status()));
  EXPECT_TRUE(absl::IsNotFound(queue_->Delete({"bob"}, "quiz", id).status()));
}

TEST_F(InProcessQueue, APendingSubmissionIsNotDeleted) {
  Start(0);
  const std::string id = Must(Create(Echo("hello"), {"quiz"})).id();
  EXPECT_FALSE(Must(queue_->Delete(admin_, "quiz", id)));
  EXPECT_EQ(Must(queue_->Depth()).live, 1);
}

TEST_F(InProcessQueue, AProblemNeedsTheLanguagesOfBothItsInteractorAndItsChecker) {
  Start(0);
  ImportInteractive();
  const std::string id = Must(Create(Echo("hello", "talk"))).id();
  const auto claim = [&](const AbilitySet& abilities) {
    return Must(database_.WriteValue(Claim, ClaimRequest{.abilities = abilities, .owner = "ana"},
                                     absl::Hours(1)));
  };
  Announce("one", Languages({"bash", "c"}));
  EXPECT_EQ(Must(Read(id)).submission.obstacle(), "no running server has the language python");
  Announce("two", Languages({"bash", "python"}));
  EXPECT_THAT(Must(Read(id)).submission.obstacle(), HasSubstr("no one running server has"));
  EXPECT_THAT(claim(Languages({"bash", "c"})), IsEmpty());
  EXPECT_THAT(claim(Languages({"bash", "python"})), IsEmpty());
  EXPECT_EQ(claim(Languages({"bash", "c", "python"})).size(), 1);
}

TEST_F(InProcessQueue, OnlyWhatNoNodeCanJudgeExpires) {
  Start(0, {.expiry = absl::Hours(100)});
  ImportInteractive();
  Announce("busy", Languages({"bash", "c"}));
  const std::string judgeable = Must(Create(Echo("hello"))).id();
  const std::string blocked = Must(Create(Echo("hello", "talk"))).id();
  ASSERT_TRUE(Eventually([&] {
    clock_.Advance(absl::Minutes(20));
    return IsDone(blocked);
  }));
  const v1::Submission expired = Must(Read(blocked)).submission;
  EXPECT_EQ(VerdictOf(expired), v1::VERDICT_JUDGE_ERROR);
  EXPECT_THAT(expired.judgement().error(), HasSubstr("no running server has the language python"));
  EXPECT_GE(expired.judgement().end_time().seconds() - expired.create_time().seconds(), 100 * 3600);
  EXPECT_FALSE(IsDone(judgeable));
}

TEST_F(InProcessQueue, RetentionDeletesOnlyTheOldAndFreesTheirKeys) {
  Start(1, {.retention = absl::Hours(24)});
  v1::CreateSubmissionRequest request = Echo("hello");
  request.set_idempotency_key("key");
  const std::string older = Judged(request);
  clock_.Advance(absl::Hours(2));
  const std::string newer = Judged(Echo("hello"));
  clock_.Advance(absl::Hours(23));
  EXPECT_TRUE(Eventually([&] { return absl::IsNotFound(Read(older).status()); }));
  EXPECT_TRUE(Read(newer).ok());
  EXPECT_NE(Must(Create(request)).id(), older);
}

TEST_F(InProcessQueue, AKeyNamesOneRequestOfOneCaller) {
  Start(0);
  v1::CreateSubmissionRequest request = Echo("hello");
  request.set_idempotency_key("key");
  const std::string id = Must(Create(request)).id();
  EXPECT_EQ(Must(Create(request)).id(), id);
  EXPECT_NE(Must(Create(request, {}, {"bob"})).id(), id);
  request.set_stop_on_failure(true);
  EXPECT_THAT(Create(request), FailsWith(StatusCode::kAlreadyExists, id));
}

TEST_F(InProcessQueue, AFullQueueAsksForALongerPauseTheLongerItHasWaited) {
  Start(0, {.caller_limit = 1});
  Must(Create(Echo("hello")));
  EXPECT_EQ(RetryTimeOf(Create(Echo("hello")).status()), absl::Seconds(1));
  clock_.Advance(absl::Seconds(200));
  EXPECT_EQ(RetryTimeOf(Create(Echo("hello")).status()), absl::Seconds(20));
  EXPECT_TRUE(Create(Echo("hello"), {}, {"bob"}).ok());
}

}  // namespace
}  // namespace juiz
