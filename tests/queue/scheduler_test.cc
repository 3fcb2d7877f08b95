// How slots and claims are shared among callers, by a clock that the jobs advance.

#include "services/judge/scheduler.h"

#include <gmock/gmock.h>

#include <atomic>
#include <string>

#include "absl/synchronization/notification.h"
#include "services/queue/claim_plan.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::ElementsAre;

class OneSlot : public testing::Test {
 protected:
  // Each job takes `seconds`, and notes its caller. None starts before Finish is called.
  void Post(const std::string& caller, int count, int seconds) {
    for (int i = 0; i < count; ++i) {
      ++left_;
      scheduler_.Post(
          [this, caller, seconds] {
            while (!open_) std::this_thread::yield();
            clock_.Advance(absl::Seconds(seconds));
            order_ += caller;
            --left_;
          },
          Priority::kLive, caller);
      EXPECT_TRUE(Eventually([&] { return scheduler_.busy_slots() == 1; }));
    }
  }

  std::string Finish() {
    open_ = true;
    EXPECT_TRUE(Eventually([&] { return left_ == 0 && scheduler_.busy_slots() == 0; }));
    open_ = false;
    return std::exchange(order_, "");
  }

  FakeClock clock_;
  std::atomic<bool> open_ = false;
  std::atomic<int> left_ = 0;
  std::string order_;
  Scheduler scheduler_{1, 0, clock_.clock()};
};

TEST_F(OneSlot, CallersTakeTurnsByTimeAndNotByJobs) {
  Post("L", 3, 20);
  Post("s", 9, 5);
  EXPECT_EQ(Finish(), "LssssLssssLs");
}

TEST_F(OneSlot, AnIdleCallerBanksNoCreditAndOneThatWasAloneOwesNothing) {
  Post("b", 1, 5);
  Finish();
  Post("a", 10, 3600);
  Finish();
  Post("a", 3, 5);
  Post("b", 3, 5);
  EXPECT_EQ(Finish(), "abbaba") << "b starts 2 s ahead, and no more";
}

TEST(Slots, ACappedCallerLeavesTheOtherSlotsFree) {
  absl::Notification end;
  absl::Notification other_ran;
  std::atomic<int> started = 0;
  {
    Scheduler scheduler(3, /*caller_slots=*/2);
    for (int i = 0; i < 5; ++i) {
      scheduler.Post(
          [&] {
            ++started;
            end.WaitForNotification();
          },
          Priority::kLive, "hog");
    }
    scheduler.Post([&] { other_ran.Notify(); }, Priority::kLive, "other");
    EXPECT_TRUE(other_ran.WaitForNotificationWithTimeout(absl::Minutes(1)));
    EXPECT_TRUE(Eventually([&] { return started == 2 && scheduler.busy_slots() == 2; }));
    EXPECT_FALSE(scheduler.has_waiting_jobs());
    end.Notify();
  }
  EXPECT_EQ(started, 5);
}

CallerStanding Standing(int used_seconds, int64_t held, int waited_ms = 1000) {
  return {
      .used = absl::Seconds(used_seconds), .held = held, .waited = absl::Milliseconds(waited_ms)};
}

TEST(ClaimPlan, ALoneCallerGetsOnlyWhatItsSlotsCanJudge) {
  EXPECT_THAT(PlanClaims({Standing(0, 0)}, 4, 4), ElementsAre(4));
  EXPECT_THAT(PlanClaims({Standing(0, 4)}, 4, 4), ElementsAre(0));
  EXPECT_THAT(PlanClaims({Standing(0, 0)}, 4, 1), ElementsAre(1));
  CallerStanding quick = Standing(0, 0);
  quick.is_quick = true;
  EXPECT_THAT(PlanClaims({quick}, 2, 2), ElementsAre(16));
}

TEST(ClaimPlan, AFullNodeHasRoomForACallerThatHasUsedLess) {
  EXPECT_THAT(PlanClaims({Standing(60, 2), Standing(0, 0)}, 2, 2), ElementsAre(0, 3));
  EXPECT_THAT(PlanClaims({Standing(60, 0), Standing(0, 0)}, 1, 1), ElementsAre(0, 1));
  EXPECT_THAT(PlanClaims({Standing(60, 2), Standing(0, 0, /*waited_ms=*/5)}, 2, 2),
              ElementsAre(0, 0))
      << "a node with a free slot gets the first chance";
}

TEST(ClaimPlan, ManyEqualCallersAreNotHoardedAndTheLongestWaitGoesFirst) {
  EXPECT_THAT(PlanClaims({Standing(0, 0, 200), Standing(0, 0, 500), Standing(0, 0, 300),
                          Standing(0, 0, 400)},
                         2, 2),
              ElementsAre(0, 1, 0, 1));
}

}  // namespace
}  // namespace juiz
