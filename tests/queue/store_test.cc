// What both databases promise of submissions, leases and webhooks.

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <set>
#include <thread>

#include "services/base/random.h"
#include "services/store/deliveries.h"
#include "services/store/leases.h"
#include "services/store/submission_reader.h"
#include "services/store/submission_writer.h"
#include "tests/store/databases.h"

namespace juiz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const absl::Duration kLong = absl::Hours(1);
const absl::Duration kOver = -absl::Seconds(1);

// Runs a function of the store in a transaction of its own.
template <typename Function, typename... Arguments>
auto On(Database& database, Function function, const Arguments&... arguments) {
  if constexpr (std::is_same_v<decltype(function(std::declval<Sql&>(), arguments...)),
                               absl::Status>) {
    Must(database.Write([&](Sql& sql) { return function(sql, arguments...); }));
  } else {
    return Must(database.WriteValue(function, arguments...));
  }
}

class QueueStore : public DatabaseTest {
 protected:
  template <typename Function, typename... Arguments>
  auto Do(Function function, const Arguments&... arguments) {
    return On(*database_, function, arguments...);
  }

  std::string Add(NewSubmission submission = {}) {
    if (submission.id.empty()) submission.id = RandomUuid();
    if (submission.language.empty()) submission.language = "c";
    Do(InsertSubmission, submission, Do(ReadOwnerUsage, submission.owner).next_turn);
    return submission.id;
  }

  std::vector<Lease> Take(ClaimRequest claim = {}, absl::Duration term = kLong) {
    claim.abilities.insert(Ability::Language("c"));
    return Do(Claim, claim, term);
  }

  bool End(const Lease& lease, v1::Verdict verdict = v1::VERDICT_ACCEPTED) {
    v1::Judgement judgement;
    judgement.mutable_summary()->set_verdict(verdict);
    return Do(StoreReport, lease, judgement, v1::ResultBatch());
  }

  SubmissionHead Head(const std::string& id) {
    return Do(ReadHead, Do(RunningNodes::Read), Caller{.role = Role::kAdmin}, id);
  }
  v1::Submission Get(const std::string& id) { return Do(ReadSubmission, Head(id)); }

  static std::vector<std::string> IdsOf(const std::vector<Lease>& leases) {
    std::vector<std::string> ids(leases.size());
    std::ranges::transform(leases, ids.begin(), &Lease::id);
    return ids;
  }
};
JUIZ_TEST_ON_BOTH_DATABASES(QueueStore);

TEST_P(QueueStore, NodesThatClaimTogetherShareNothingAndMissNothing) {
  std::multiset<std::string> added;
  for (int i = 0; i < 100; ++i) added.insert(Add());
  std::vector<std::string> claimed[4];
  std::vector<std::jthread> nodes;
  for (std::vector<std::string>& own : claimed) {
    nodes.emplace_back([&, database = Connect()] {
      for (std::vector<Lease> some;
           !(some = On(*database, Claim, ClaimRequest{.count = 3}, kLong)).empty();) {
        for (const Lease& lease : some) own.push_back(lease.id);
      }
    });
  }
  nodes.clear();
  std::multiset<std::string> all;
  for (const std::vector<std::string>& own : claimed) all.insert(own.begin(), own.end());
  EXPECT_EQ(all, added);
}

TEST_P(QueueStore, AStaleNodeCanWriteNothing) {
  const std::string id = Add();
  const Lease stale = Take({}, kOver).at(0);
  EXPECT_THAT(IdsOf(Do(ReapLeases, 5)), ElementsAre(id));
  EXPECT_FALSE(End(stale)) << "while it waits";
  const Lease fresh = Take().at(0);
  EXPECT_EQ(fresh.attempt, 2);
  EXPECT_FALSE(Do(Renew, stale, kLong));
  EXPECT_FALSE(Do(Release, stale, false));
  EXPECT_FALSE(End(stale));
  EXPECT_TRUE(End(fresh, v1::VERDICT_WRONG_ANSWER));
  EXPECT_FALSE(End(fresh)) << "a second time";
  EXPECT_EQ(Get(id).judgement().summary().verdict(), v1::VERDICT_WRONG_ANSWER);
  EXPECT_THAT(Get(id).earlier(), IsEmpty());
}

TEST_P(QueueStore, ALeaseThatIsRenewedOrHandedBackCostsNothing) {
  const std::string id = Add();
  for (int i = 0; i < 5; ++i) {
    const Lease lease = Take({}, kOver).at(0);
    EXPECT_EQ(lease.crashes + lease.faults, 0);
    EXPECT_TRUE(Do(Renew, lease, kLong));
    EXPECT_THAT(Do(ReapLeases, 1), IsEmpty());
    EXPECT_TRUE(Do(Release, lease, false));
  }
  EXPECT_EQ(Get(id).state(), v1::SUBMISSION_STATE_QUEUED);
}

TEST_P(QueueStore, TooManyLostLeasesEndAsAJudgeErrorWithItsWebhook) {
  const std::string id = Add({.webhook_url = "http://platform/"});
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(Take({}, kOver).at(0).crashes, i);
    Do(ReapLeases, 3);
  }
  EXPECT_THAT(Take(), IsEmpty());
  EXPECT_EQ(Get(id).judgement().summary().verdict(), v1::VERDICT_JUDGE_ERROR);
  EXPECT_THAT(Get(id).judgement().error(), HasSubstr("3 times"));
  EXPECT_EQ(Get(id).deliveries_size(), 1);
}

TEST_P(QueueStore, EachOwnerIsFoundWhateverAnotherHasPiledUp) {
  Add({.id = "stuck", .owner = "other", .needs = {Ability::Language("cobol")}});
  for (int i = 0; i < 50; ++i) Add({.id = absl::StrCat("flood-", i), .owner = "flood"});
  const std::vector<Lease> leases = Take({.owner = "flood", .count = 25});
  for (int i = 0; i < 3; ++i) Add({.id = absl::StrCat("calm-", i), .owner = "calm"});
  EXPECT_THAT(Do(ListWaitingOwners, AbilitySet{Ability::Language("c")}),
              ElementsAre(testing::Field(&WaitingOwner::name, "calm"),
                          testing::Field(&WaitingOwner::name, "flood")));
  EXPECT_THAT(IdsOf(Take({.owner = "calm", .count = 7})),
              ElementsAre("calm-0", "calm-1", "calm-2"));
  EXPECT_EQ(Do(CountBacklog, std::string("flood")).count, 25);
  Do(Release, leases.at(3), false);
  EXPECT_THAT(IdsOf(Take({.owner = "flood", .count = 2})), ElementsAre("flood-3", "flood-25"));
}

TEST_P(QueueStore, ANodeClaimsOnlyWhatItCanJudgeAndTheRestSaysWhy) {
  const Ability c = Ability::Language("c");
  const std::string id = Add({.needs = {c, Ability::Plugin("bits")}});
  EXPECT_EQ(Get(id).obstacle(), "no server that judges is running");
  Do(AnnounceNode, std::string("one"),
     AbilitySet{Ability::Language("cpp"), Ability::Plugin("bits")}, kLong);
  Do(AnnounceNode, std::string("dead"), AbilitySet{c, Ability::Plugin("bits")}, kOver);
  EXPECT_EQ(Get(id).obstacle(), "no running server has the language c");
  Do(AnnounceNode, std::string("two"), AbilitySet{c, Ability::Plugin("bits-at-most")}, kLong);
  EXPECT_THAT(Get(id).obstacle(), HasSubstr("has both the language c and the plugin of bits"));
  EXPECT_THAT(Take({.abilities = {c, Ability::Plugin("bits-at-most")}}), IsEmpty());

  const AbilitySet needs = Do(ListNeeds).at(0);
  EXPECT_THAT(Do(Expire, needs, kLong, std::string("late"), 10), IsEmpty());
  EXPECT_THAT(IdsOf(Take({.abilities = {Ability::Plugin("bits"), c}})), ElementsAre(id));
  EXPECT_THAT(Do(Expire, needs, kOver, std::string("late"), 10), IsEmpty()) << "it is being judged";
}

TEST_P(QueueStore, AClaimKeepsTheOrderAcrossNeedsAndARejudgeForgetsOnlyTheJurys) {
  const Ability c = Ability::Language("c");
  const Ability go = Ability::Language("go");
  const Ability bits = Ability::Plugin("bits");
  Add({.id = "first", .problem = "bits", .needs = {c, go, bits}});
  Add({.id = "unmet", .needs = {Ability::Plugin("go")}});
  Add({.id = "second", .needs = {c}});
  Add({.id = "third", .needs = {c, go}});
  const std::vector<Lease> leases = Take({.abilities = {go, bits}, .count = 9});
  EXPECT_THAT(IdsOf(leases), ElementsAre("first", "second", "third"));
  End(leases.at(0));
  Do(RejudgeSubmission, leases[0].number);
  EXPECT_THAT(Do(ListNeeds), ElementsAre(AbilitySet{c, bits}, AbilitySet{Ability::Plugin("go")}));
}

TEST_P(QueueStore, ARejudgeKeepsWhatCameBeforeAndItsCancellationRestoresIt) {
  const std::string id = Add();
  const int64_t number = Head(id).number;
  End(Take().at(0), v1::VERDICT_WRONG_ANSWER);
  Do(RejudgeSubmission, number);
  EXPECT_THAT(Take(), IsEmpty()) << "it is not live";
  const Lease cancelled = Take({.rejudges = true}).at(0);
  EXPECT_EQ(Do(CancelSubmission, number, MayCancel::kLive), Cancelled::kIsRejudge);
  EXPECT_EQ(Do(CancelSubmission, number, MayCancel::kRejudges), Cancelled::kYes);
  EXPECT_EQ(Get(id).judgement().summary().verdict(), v1::VERDICT_WRONG_ANSWER);

  Do(RejudgeSubmission, number);
  const Lease restarted = Take({.rejudges = true}).at(0);
  EXPECT_FALSE(End(cancelled));
  Do(RejudgeSubmission, number);
  EXPECT_FALSE(End(restarted));
  EXPECT_TRUE(End(Take({.rejudges = true}).at(0)));
  const v1::Submission submission = Get(id);
  EXPECT_EQ(submission.judgement().summary().verdict(), v1::VERDICT_ACCEPTED);
  ASSERT_EQ(submission.earlier_size(), 1);
  EXPECT_EQ(submission.earlier(0).summary().verdict(), v1::VERDICT_WRONG_ANSWER);
}

TEST_P(QueueStore, AReportThatIsRepeatedGivesEachTestOnceAndADeadAttemptLeavesNothing) {
  const std::string id = Add();
  const Lease lease = Take({}, kOver).at(0);
  v1::Judgement judgement;
  judgement.set_test_count(9);
  v1::ResultBatch results;
  for (const uint32_t index : {0, 1, 2}) {
    results.add_results()->set_index(index);
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(Do(StoreReport, lease, judgement, results));
  }
  judgement = Get(id).judgement();
  Do([&](Sql& sql) { return ReadTests(sql, lease.number, 1, judgement); });
  ASSERT_EQ(judgement.tests_size(), 2);
  EXPECT_EQ(judgement.tests(1).index(), 2);

  Do(ReapLeases, 5);
  End(Take().at(0));
  EXPECT_EQ(Must(ReadOne(*database_, "SELECT count(*) FROM test_results")), 0);
  EXPECT_EQ(Must(ReadOne(*database_, "SELECT count(*) FROM judgements")), 1);
}

TEST_P(QueueStore, FiltersFindWhatMatchesAll) {
  Add({.id = "wrong", .owner = "a", .problem = "p", .language = "c"});
  End(Take({.owner = "a"}).at(0), v1::VERDICT_WRONG_ANSWER);
  Add({.id = "judging", .owner = "b", .problem = "p", .language = "go"});
  Take({.owner = "b"});
  Add({.id = "queued", .owner = "a", .problem = "q", .language = "c"});
  Do(CancelSubmission, Head(Add({.id = "cancelled", .owner = "b"})).number, MayCancel::kLive);
  const auto find = [&](const char* text, int64_t before = INT64_MAX) {
    v1::SubmissionFilter filter;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &filter));
    std::string ids;
    for (const SubmissionHead& head : Do(FindSubmissions, RunningNodes(), filter, before, 3))
      ids += head.submission.id() + " ";
    return ids;
  };
  EXPECT_EQ(find(""), "cancelled queued judging ");
  EXPECT_EQ(find("", Head("judging").number), "wrong ");
  EXPECT_EQ(find("owner: 'a'"), "queued wrong ");
  EXPECT_EQ(find("problem: 'p' language: 'c'"), "wrong ");
  EXPECT_EQ(find("verdict: VERDICT_WRONG_ANSWER"), "wrong ");
  EXPECT_EQ(find("state: SUBMISSION_STATE_QUEUED"), "queued ");
  EXPECT_EQ(find("state: SUBMISSION_STATE_JUDGING"), "judging ");
  EXPECT_EQ(find("state: SUBMISSION_STATE_DONE"), "wrong ");
  EXPECT_EQ(find("state: SUBMISSION_STATE_CANCELLED owner: 'b'"), "cancelled ");
  EXPECT_EQ(find("problem: \"p' OR 1=1 --\""), "");
}

TEST_P(QueueStore, RetentionSparesWhatIsPendingOrStillToBeDelivered) {
  Add({.owner = "a", .idempotency_key = "key"});
  Add({.webhook_url = "http://platform/"});
  for (const char* owner : {"a", ""}) End(Take({.owner = owner}).at(0));
  Add();
  EXPECT_EQ(Do(DeleteOldSubmissions, kLong, 10), 0);
  EXPECT_TRUE(Do(FindByKey, std::string("a"), std::string("key")));
  EXPECT_FALSE(Do(FindByKey, std::string("b"), std::string("key")));
  EXPECT_EQ(Do(DeleteOldSubmissions, kOver, 10), 1);

  const DueDelivery first = Do(ClaimDeliveries, 10, "", kOver).at(0);
  const DueDelivery second = Do(ClaimDeliveries, 10, "", kLong).at(0);
  Do(SettleDelivery, first, DeliveryResult{v1::Delivery::STATE_PENDING, "late news", kOver});
  EXPECT_THAT(Do(ClaimDeliveries, 10, "", kLong), IsEmpty());
  Do(SettleDelivery, second, DeliveryResult());
  EXPECT_EQ(Do(DeleteOldSubmissions, kOver, 10), 1);
  for (const char* table : {"submissions", "requests", "queue"}) {
    EXPECT_EQ(Must(ReadOne(*database_, absl::StrCat("SELECT count(*) FROM ", table))), 1) << table;
  }
}

}  // namespace
}  // namespace juiz
