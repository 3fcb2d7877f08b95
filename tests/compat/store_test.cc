// A store that a release wrote opens, reads and judges the same in every later one. Each folder
// format-N was made by write_store.py, and its submissions.txt says what it holds, the newest
// first.

#include <algorithm>
#include <sstream>
#include <tuple>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "services/store/migrations.h"
#include "tests/queue/fixture.h"
#include "tests/queue/receiver.h"
#include "tests/support/http.h"

namespace juiz {
namespace {

// All that judging it again must give again.
std::string Outline(const v1::Judgement& judgement) {
  const v1::Summary& summary = judgement.summary();
  const v1::Limits& limits = judgement.compile().limits();
  std::string text =
      absl::StrCat(Verdict_Name(summary.verdict()), " ", summary.score(), "/", summary.max_score(),
                   " in ", limits.time_seconds(), " s and ", limits.memory_bytes(), " bytes");
  if (!judgement.problem_version().empty()) {
    absl::StrAppend(&text, " on ", judgement.problem_version().substr(0, 8));
  }
  for (const v1::GroupResult& group : summary.groups()) {
    absl::StrAppend(&text, "\n    group ", group.name(), " ", group.score());
  }
  for (const v1::TestResult& test : judgement.tests()) {
    absl::StrAppend(&text, "\n    test ", test.name(), " ", Verdict_Name(test.verdict()), " '",
                    absl::CEscape(test.output()), "'");
  }
  return text;
}

bool IsPending(const v1::Submission& submission) {
  return submission.state() == v1::SUBMISSION_STATE_QUEUED ||
         submission.state() == v1::SUBMISSION_STATE_JUDGING;
}

std::string Outline(const v1::Submission& submission) {
  std::string text = absl::StrCat(
      submission.owner(), " ", submission.own_test() ? "(own test)" : submission.problem(), " ",
      submission.language(), " ",
      IsPending(submission) ? std::string("pending") : SubmissionState_Name(submission.state()),
      "\n");
  if (submission.judgement().has_summary()) {
    absl::StrAppend(&text, "  now ", Outline(submission.judgement()), "\n");
  }
  for (const v1::Judgement& earlier : submission.earlier()) {
    absl::StrAppend(&text, "  earlier ", Outline(earlier), "\n");
  }
  for (const v1::Delivery& delivery : submission.deliveries()) {
    absl::StrAppend(&text, "  webhook ", v1::Delivery::State_Name(delivery.state()), "\n");
  }
  return text;
}

using FormatAndDatabase = std::tuple<int64_t, std::string>;

class StoredFormat : public WithFiles, public testing::WithParamInterface<FormatAndDatabase> {
 protected:
  void SetUp() override {
    Must(MakeFolders(contest_.DataOf(0)));
    std::vector<std::string> restore = {"tar", "--no-same-owner", "-xzf", File(".tar.gz"),
                                        "-C",  contest_.DataOf(0)};
    if (contest_.postgres() != nullptr) {
      restore = {
          TestPostgres::Programs() / "psql", "-Xq", "--set=ON_ERROR_STOP=1", "-f", File(".sql"),
          contest_.postgres()->url()};
    }
    const Finished restored = RunProgram(restore);
    ASSERT_EQ(restored.status, 0) << restored.err;
    std::istringstream(Must(ReadFile(File(".tokens")))) >> jury_ >> site_ >> revoked_;
  }

  static std::filesystem::path Folder() {
    return SourceRoot() / absl::StrCat("tests/compat/format-", std::get<0>(GetParam()));
  }
  static std::string File(const std::string& extension) {
    return Folder() / (std::get<1>(GetParam()) + extension);
  }

  // With their tests.
  static std::vector<v1::Submission> ReadAll(const Platform& platform) {
    const v1::ListSubmissionsResponse list = Must(platform.List());
    std::vector<v1::Submission> all(list.submissions_size());
    for (int i = 0; i < list.submissions_size(); ++i) {
      all[i] = Must(platform.Get(list.submissions(i).id()));
    }
    return all;
  }

  Contest contest_{std::get<1>(GetParam()) == "Postgres"};
  std::string jury_;
  std::string site_;
  std::string revoked_;
};

INSTANTIATE_TEST_SUITE_P(Of, StoredFormat,
                         testing::Combine(testing::Range(int64_t{1}, LatestFormat() + 1),
                                          testing::Values(std::string("Sqlite"),
                                                          std::string("Postgres"))));

TEST_P(StoredFormat, ReadsWhole) {
  const auto door = contest_.Start({"--slots", "0", "--http", "127.0.0.1:0"});
  const std::vector<v1::Submission> all = ReadAll(Platform(door->address(), jury_));
  std::string outline;
  for (const v1::Submission& submission : all) outline += Outline(submission);
  ASSERT_EQ(outline, Must(ReadFile(Folder() / "submissions.txt")));

  EXPECT_EQ(Must(Platform(door->address(), site_).List()).submissions_size(), std::ssize(all));
  EXPECT_TRUE(absl::IsPermissionDenied(Platform(door->address(), site_).Rejudge({}).status()));
  EXPECT_TRUE(absl::IsUnauthenticated(Platform(door->address(), revoked_).List().status()));

  const std::string token_file = Write("token", site_);
  EXPECT_EQ(door->Juiz({"submit", "sum", Write("right.sh", "read -r a b; echo $((a + b))\n"),
                        "--key", "first", "--no-wait", "--token-file", token_file})
                .out,
            all.back().id() + "\n");
  EXPECT_THAT(door->Juiz({"problems", "--json", "--token-file", token_file}).out,
              HasSubstr(all.back().judgement().problem_version()));

  const auto in_c = std::ranges::find(all, "c", &v1::Submission::language);
  ASSERT_TRUE(Eventually([&] { return Says(door->Log(), "API on"); }));
  const nlohmann::json shown = nlohmann::json::parse(
      HttpClient(AddressOf(*door, "API"))
          .Call(absl::StrCat("/submissions/", in_c->id(), "?fields=*&X-Auth-Token=", site_)));
  EXPECT_EQ(shown.at("language_id"), 50);
  EXPECT_EQ(shown.at("stdin"), "*");
  EXPECT_EQ(shown.at("stdout"), "42\n");
}

TEST_P(StoredFormat, FinishesWhatWasPendingAndJudgesTheSame) {
  // The stored URL's port may be another program's by now.
  Receiver receiver;
  receiver.Open();
  contest_.Query(absl::StrCat("UPDATE submissions SET webhook_url = CAST('http://", receiver.host(),
                              "/' AS ", contest_.postgres() != nullptr ? "BYTEA" : "BLOB",
                              ") WHERE length(webhook_url) > 0"));
  std::vector<v1::Submission> all;
  {
    const auto door = contest_.Start({"--slots", "0"});
    all = ReadAll(Platform(door->address(), jury_));
  }
  const auto node = contest_.Start({"--webhook-host", receiver.host(), "--webhook-secret-file",
                                    Write("secret", "whsec_" + std::string(32, 'A'))});
  const Platform jury(node->address(), jury_);
  EXPECT_THAT(receiver.Answer("200 OK").body, HasSubstr("VERDICT_ACCEPTED"));

  std::vector<double> scores_of_pending;
  for (const v1::Submission& before : all) {
    if (IsPending(before)) {
      scores_of_pending.push_back(Must(jury.Await(before.id())).judgement().summary().score());
    } else if (before.state() == v1::SUBMISSION_STATE_DONE) {
      v1::RejudgeSubmissionsRequest again;
      again.set_id(before.id());
      Must(jury.Rejudge(again));
      Must(jury.Await(before.id()));
      const v1::Submission after = Must(jury.Get(before.id()));
      EXPECT_EQ(after.earlier_size(), before.earlier_size() + 1);
      EXPECT_EQ(Outline(after.judgement()), Outline(before.judgement()));
    }
  }
  EXPECT_THAT(scores_of_pending, ElementsAre(40, 100));

  const std::string replaced = "@" + all.back().earlier(0).problem_version();
  EXPECT_EQ(jury.Judge(InC(replaced, SumProgram())).judgement().summary().score(), 40);
}

TEST_P(StoredFormat, KeepsJudge0sSubmissionApartFromTheOthers) {
  const auto node = contest_.Start({"--slots", "0", "--http", "127.0.0.1:0"});
  const Platform jury(node->address(), jury_);
  const std::vector<v1::Submission> all = ReadAll(jury);
  const std::string id = std::ranges::find(all, "c", &v1::Submission::language)->id();
  const v1::CreateSubmissionRequest request = Must(jury.GetRequest(id));
  EXPECT_EQ(request.judge0().language_id(), 50);
  EXPECT_THAT(request.judge0().settings(), HasSubstr("cpu_time_limit"));
  EXPECT_EQ(request.own_test().input(), "*");
  EXPECT_FALSE(Must(jury.GetRequest(all.back().id())).has_judge0());
  EXPECT_THAT(jury.Create(request), FailsWith(absl::StatusCode::kInvalidArgument, "`judge0`"));

  ASSERT_TRUE(Eventually([&] { return Says(node->Log(), "API on"); }));
  HttpClient client(AddressOf(*node, "API"));
  const auto call = [&](const std::string& path, const char* method = "GET") {
    return nlohmann::json::parse(client.Call(
        absl::StrCat(path, "?X-Auth-Token=", jury_, "&X-Auth-User=", jury_), "", method));
  };
  EXPECT_EQ(call("/submissions").at("meta").at("total_count"), 1);
  EXPECT_EQ(call("/submissions").at("submissions").at(0).at("token"), id);
  EXPECT_EQ(call("/statistics").at("languages").at(0).at("language").at("id"), 50);
  EXPECT_EQ(call("/submissions/" + all.back().id()).at("status"), 404);
  EXPECT_EQ(call("/submissions/" + all.back().id(), "DELETE").at("status"), 404);
  EXPECT_EQ(call("/submissions/" + id, "DELETE").at("stdout"), "NDIK");
  EXPECT_EQ(ReadAll(jury).size(), all.size() - 1);
}

// These first put into the first release's store what that release could have left there.
class FirstFormat : public StoredFormat {
 protected:
  std::string Bytes(const std::string& text) {
    return absl::StrCat("CAST('", text, "' AS ", contest_.postgres() ? "BYTEA" : "BLOB", ")");
  }
};
INSTANTIATE_TEST_SUITE_P(Of, FirstFormat,
                         testing::Values(FormatAndDatabase(1, "Sqlite"),
                                         FormatAndDatabase(1, "Postgres")));

TEST_P(FirstFormat, APendingCallbackIsStillInJudge0sFormat) {
  Receiver receiver;
  receiver.Open();
  contest_.Query(absl::StrCat(
      "UPDATE submissions SET webhook_url = ", Bytes("http://" + receiver.host() + "/back"),
      " WHERE length(webhook_url) > 0 OR judge0_language > 0; "
      "UPDATE deliveries SET submission = (SELECT number FROM submissions WHERE judge0_language > "
      "0)"));
  const auto node =
      contest_.Start({"--slots", "0", "--webhook-host", receiver.host(), "--webhook-secret-file",
                      Write("secret", "whsec_" + std::string(32, 'A'))});
  const Receiver::Request callback = receiver.Answer("200 OK");
  EXPECT_EQ(callback.line, "PUT /back HTTP/1.1");
  EXPECT_EQ(nlohmann::json::parse(callback.body).at("stdout"), "NDIK");
}

TEST_P(FirstFormat, WhatWaitsKeepsItsNeedsAndALeaseIsHandedBackAtNoCost) {
  for (const char* table : {"submissions", "queue"}) {
    contest_.Query(
        absl::StrCat("UPDATE ", table, " SET jury_need = ", Bytes("<the language swift>"),
                     " WHERE number = 13; ", "UPDATE ", table,
                     " SET plugin_need = ", Bytes("<the plugin of sum>"), " WHERE number = 11"));
  }
  const auto node = contest_.Start();
  const std::vector<v1::Submission> all = ReadAll(Platform(node->address(), jury_));
  EXPECT_EQ(all.at(0).obstacle(), "no running server has the language swift");
  EXPECT_EQ(all.at(2).obstacle(), "no running server has the plugin of sum");
  EXPECT_EQ(contest_.Query("SELECT count(*) FROM queue WHERE crashes = 0"), "2");
}

TEST_P(FirstFormat, ADamagedRequestDoesNotStopTheUpgrade) {
  contest_.Query("UPDATE requests SET request = substr(request, 1, 9) WHERE submission = 9");
  const auto node = contest_.Start({"--slots", "0"});
  const Platform jury(node->address(), jury_);
  EXPECT_TRUE(absl::IsDataLoss(jury.GetRequest(ReadAll(jury).at(4).id()).status()));
}

TEST_P(FirstFormat, AnUpgradeThatFailsAtItsLastStepChangesNothing) {
  const auto dump = [&] {
    return contest_.Query(
        "SELECT * FROM queue ORDER BY 1; SELECT * FROM nodes; SELECT * FROM submissions ORDER BY "
        "1; "
        "SELECT submission, length(request) FROM requests ORDER BY 1");
  };
  const std::string before = dump();
  contest_.Query("CREATE INDEX queue_by_needs ON tokens (name)");
  EXPECT_THAT(contest_.Token({"list"}).err, HasSubstr("queue_by_needs"));
  EXPECT_EQ(dump(), before);
  contest_.Query("DROP INDEX queue_by_needs");
  EXPECT_THAT(contest_.Token({"list"}).out, HasSubstr("jury"));
  EXPECT_NE(dump(), before);
}

}  // namespace
}  // namespace juiz
