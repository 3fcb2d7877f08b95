#ifndef JUIZ_TESTS_QUEUE_FIXTURE_H_
#define JUIZ_TESTS_QUEUE_FIXTURE_H_

#include <gmock/gmock.h>

#include <string>

#include "tests/e2e/fixture.h"
#include "tests/support/contest.h"

namespace juiz {

// For what is to hold on both databases. Name the suite in JUIZ_TEST_CONTESTS.
class ContestTest : public WithFiles, public testing::WithParamInterface<std::string> {
 protected:
  Contest contest_{GetParam() == "Postgres"};
};

MATCHER_P2(FailsWith, code, text, "") {
  *result_listener << arg.status();
  return arg.status().code() == code &&
         arg.status().message().find(text) != absl::string_view::npos;
}

inline bool Says(const std::string& text, const std::string& part) {
  return text.find(part) != text.npos;
}

inline bool IsBeingJudged(const Platform& platform, const std::string& id) {
  return Eventually([&] { return Must(platform.Get(id)).judgement().has_compile(); });
}

}  // namespace juiz

#define JUIZ_TEST_CONTESTS(suite)                                            \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("Sqlite", "Postgres"), \
                           [](const auto& test) { return test.param; })

#endif  // JUIZ_TESTS_QUEUE_FIXTURE_H_
