// Who may call what, and what they are shown.

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/queue/fixture.h"

namespace juiz {
namespace {

using absl::StatusCode;

enum class Admits { kAnyone, kAnyToken, kAdmin };

class Access : public WithFiles {
 protected:
  Finished As(const std::string& token, std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--token-file", Write("token", token + "\r\n")});
    return node_->Juiz(arguments);
  }

  Contest contest_{/*on_postgres=*/false};
  const std::string admin_ = contest_.NewToken("jury", "admin");
  const std::string submitter_ = contest_.NewToken("team-1", "submitter");
  std::unique_ptr<Contest::Node> node_;
};

TEST_F(Access, EveryMethodAgainstEveryRole) {
  std::map<std::string, Admits> table = {
      {"grpc.health.v1.Health/Check", Admits::kAnyone},
      {"grpc.reflection.v1.ServerReflection/ServerReflectionInfo", Admits::kAdmin},
      {"grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", Admits::kAdmin},
      {"juiz.v1.ProblemService/ListProblems", Admits::kAnyToken},
      {"juiz.v1.ProblemService/GetProblem", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/CreateSubmission", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/SubmitOutputs", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/GetSubmission", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/WatchSubmission", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/ListSubmissions", Admits::kAnyToken},
      {"juiz.v1.SubmissionService/CancelSubmission", Admits::kAnyToken},
  };
  // Every other method that there is, or ever will be, is for admins.
  for (const auto* message :
       {v1::SolveRequest::descriptor(), v1::Problem::descriptor(), v1::Submission::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      table.try_emplace(absl::StrCat(service.full_name(), "/", service.method(i)->name()),
                        Admits::kAdmin);
    }
  }
  const std::string revoked = contest_.NewToken("former", "admin");
  ASSERT_EQ(contest_.Token({"revoke", "former"}).status, 0);
  // With no slots an admin's calls run nothing, and are refused only after the gate.
  node_ = contest_.Start({"--slots", "0", "--plugins", InstallRoot() / "lib/juiz/plugins"});
  for (const absl::string_view line :
       absl::StrSplit(As(admin_, {"problems", "--json"}).out, '\n', absl::SkipEmpty())) {
    table[nlohmann::json::parse(line.begin(), line.end())["service"].get<std::string>() +
          "/Solve"] = Admits::kAdmin;
  }
  ASSERT_TRUE(table.contains("juiz.problems.bits.v1.BitsService/Solve"));

  const std::pair<std::string, Admits> callers[] = {{"", Admits::kAnyone},
                                                    {"juiz_0", Admits::kAnyone},
                                                    {revoked, Admits::kAnyone},
                                                    {submitter_, Admits::kAnyToken},
                                                    {admin_, Admits::kAdmin}};
  for (const auto& [token, has] : callers) {
    const Platform caller(node_->address(), token);
    for (const auto& [method, needs] : table) {
      SCOPED_TRACE(absl::StrCat(method, " with \"", token, "\""));
      const absl::Status status = caller.CallEmpty("/" + method);
      EXPECT_EQ(absl::IsUnauthenticated(status), has < needs && has == Admits::kAnyone) << status;
      EXPECT_EQ(absl::IsPermissionDenied(status), has < needs && has == Admits::kAnyToken)
          << status;
      EXPECT_FALSE(absl::IsUnimplemented(status) || absl::IsDeadlineExceeded(status)) << status;
      if (has == Admits::kAdmin &&
          (Says(method, "JudgeService") || Says(method, "juiz.problems"))) {
        EXPECT_THAT(std::string(status.message()), HasSubstr("has no slots"));
      }
    }
  }
}

TEST_F(Access, ASubmitterHasOnlyItsOwnSubmissions) {
  const std::string rival_token = contest_.NewToken("team-2", "submitter");
  node_ = contest_.Start({"--slots", "0"});
  const Platform owner(node_->address(), submitter_);
  const Platform rival(node_->address(), rival_token);
  v1::CreateSubmissionRequest request = InCOn("", "");
  request.set_idempotency_key("1");
  const std::string id = Must(owner.Create(request)).id();
  EXPECT_THAT(rival.Get(id), FailsWith(StatusCode::kNotFound, id));
  EXPECT_THAT(rival.Await(id), FailsWith(StatusCode::kNotFound, id));
  EXPECT_THAT(rival.Cancel(id), FailsWith(StatusCode::kNotFound, id));
  v1::ListSubmissionsRequest list;
  EXPECT_EQ(Must(rival.List(list)).submissions_size(), 0);
  list.mutable_filter()->set_owner("team-1");
  EXPECT_THAT(rival.List(list), FailsWith(StatusCode::kPermissionDenied, "its own"));
  EXPECT_NE(Must(rival.Create(request)).id(), id);
  EXPECT_THAT(rival.Create(InC("@version", "")),
              FailsWith(StatusCode::kPermissionDenied, "by its id"));
  EXPECT_EQ(Must(Platform(node_->address(), admin_).Get(id)).owner(), "team-1");
}

TEST_F(Access, ASubmitterSeesSamplesAndNothingSecret) {
  node_ = contest_.Start();
  const std::string package = contest_.WriteSum();
  Must(WriteFile(package + "/output_validator/check.c", R"(#include <stdio.h>
    int main(int argc, char** argv) {
      char path[999];
      snprintf(path, sizeof path, "%s/judgemessage.txt", argv[3]);
      FILE* jury = fopen(path, "w");
      fputs("only-for-the-jury", jury);
      fclose(jury);
      return 42;
    })"));
  ASSERT_EQ(As(admin_, {"import", package}).status, 0);
  // It tries to carry a secret input out by its output, its standard error and its exit status.
  const std::string leaky = Write(
      "a.c",
      SumProgram(
          R"(printf("got %d\n", a); fprintf(stderr, "got %d\n", a); return a > 20 ? 77 : 0;)"));
  const Finished submitted = As(submitter_, {"submit", "sum", leaky, "--json"});
  EXPECT_THAT(JsonReport(submitted).verdicts, ElementsAre("ACCEPTED", "ACCEPTED", "RUNTIME_ERROR"));
  const std::string id = nlohmann::json::parse(As(submitter_, {"submissions", "--json"}).out)["id"];
  ASSERT_EQ(As(admin_, {"rejudge", id}).status, 0);

  const std::string to_admin = As(admin_, {"status", id, "--wait", "--json"}).out +
                               As(admin_, {"problems", "sum", "--json"}).out;
  const std::string to_submitter = submitted.out + As(submitter_, {"status", id, "--json"}).out +
                                   As(submitter_, {"status", id}).out +
                                   As(submitter_, {"submissions", "--json"}).out +
                                   As(submitter_, {"problems", "--json"}).out +
                                   As(submitter_, {"problems", "sum", "--json"}).out;
  for (const char* secret :
       {"got 31337", "status 77", "only-for-the-jury", "hidden-one", "output_validator"}) {
    EXPECT_THAT(to_admin, HasSubstr(secret));
    EXPECT_THAT(to_submitter, Not(HasSubstr(secret)));
  }
  EXPECT_THAT(to_submitter, HasSubstr(R"("input":"1 2\n","answer":"3\n")"));
  EXPECT_THAT(to_submitter, Not(HasSubstr("20 22")));
}

TEST_F(Access, OnlyAnAdminReadsWhyAScoreWasAJudgeError) {
  node_ = contest_.Start();
  const std::string package = contest_.WriteSum();
  Must(WriteFile(package + "/problem.yaml", "type: scoring\nvalidation: custom score\n"));
  Must(WriteFile(package + "/.timelimit", "5\n"));
  Must(WriteFile(package + "/data/testdata.yaml", "range: 0 100\n"));
  Must(WriteFile(package + "/output_validators/check.py",
                 "import sys\nwith open(sys.argv[3] + 'score.txt', 'w') as f: f.write('60')\n"
                 "sys.exit(42)\n"));
  ASSERT_EQ(As(admin_, {"import", package}).status, 0);
  const JsonReport shown(As(submitter_, {"submit", "sum", Write("a.c", SumProgram()), "--json"}));
  EXPECT_THAT(shown.verdicts, testing::Each("ACCEPTED"));
  EXPECT_EQ(shown.summary["verdict"], "VERDICT_JUDGE_ERROR");
  EXPECT_EQ(shown.summary["message"], "the judge failed; an admin can see why");
  const std::string id = nlohmann::json::parse(As(submitter_, {"submissions", "--json"}).out)["id"];
  EXPECT_THAT(As(admin_, {"status", id, "--json"}).out, HasSubstr("secret 120 points"));
}

TEST_F(Access, AnOwnTestGetsNoAnswerFromTheReference) {
  node_ = contest_.Start({"--plugins", InstallRoot() / "lib/juiz/plugins"});
  const Finished run = As(submitter_, {"submit", "bits", Write("a.c", SumProgram()), "--input",
                                       Write("in", "1000 1001\n"), "--json"});
  EXPECT_THAT(JsonReport(run).verdicts, ElementsAre("UNCHECKED"));
  EXPECT_THAT(run.out, Not(HasSubstr("688423210")));
}

class Tokens : public ContestTest {};
JUIZ_TEST_CONTESTS(Tokens);

TEST_P(Tokens, TheFirstClosesARunningServerAndRevokingTheLastDoesNotOpenIt) {
  auto node = contest_.Start({"--slots", "0"});
  Must(node->List());
  const std::string token = contest_.NewToken("site", "submitter");
  EXPECT_TRUE(Eventually([&] { return absl::IsUnauthenticated(node->List().status()); }));
  const Platform site(node->address(), token);
  Must(site.List());
  EXPECT_THAT(node->Juiz({"submissions"}).err, HasSubstr("set JUIZ_TOKEN"));

  const std::string listed = contest_.Token({"list"}).out;
  EXPECT_THAT(listed, HasSubstr("submitter  site"));
  const std::string stored =
      contest_.Query(contest_.postgres() ? "SELECT encode(digest, 'escape') FROM tokens"
                                         : "SELECT digest FROM tokens");
  EXPECT_EQ(stored, RunProgram({"sha256sum"}, token).out.substr(0, 64));
  ASSERT_EQ(contest_.Token({"revoke", listed.substr(0, 12)}).status, 0);
  EXPECT_TRUE(Eventually([&] { return absl::IsUnauthenticated(site.List().status()); }));
  node = contest_.Start({"--slots", "0"});
  EXPECT_THAT(node->List(), FailsWith(StatusCode::kUnauthenticated, "needs a token"));
}

class Tls : public Access {
 protected:
  void MakeIdentity(const std::string& name) const {
    ASSERT_EQ(RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                          "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=" + name, "-addext",
                          "subjectAltName=IP:127.0.0.1", "-keyout", Path(name + ".key"), "-out",
                          Path(name + ".pem")})
                  .status,
              0);
  }
};

TEST_F(Tls, OnlyACallerThatTrustsTheServerGetsThrough) {
  MakeIdentity("server");
  MakeIdentity("stranger");
  node_ = contest_.Start(
      {"--slots", "0", "--tls-cert", Path("server.pem"), "--tls-key", Path("server.key")});
  const auto call = [&](const std::string& authority) {
    return RunJuiz({"submissions", "--server", "https://" + node_->address(), "--ca",
                    Path(authority), "--token-file", Write("token", admin_)});
  };
  EXPECT_EQ(call("server.pem").out, "no submissions\n");
  EXPECT_EQ(call("stranger.pem").status, 3);
  EXPECT_EQ(As(admin_, {"submissions"}).status, 3);
  EXPECT_THAT(RunProgram({InstallRoot() / "bin/juizd", "--data", Path("data"), "--tls-cert",
                          Path("server.pem"), "--tls-key", Path("stranger.key")})
                  .err,
              HasSubstr("is not the key of"));
}

TEST_F(Tls, BeyondLoopbackNeedsBothOrTheFlag) {
  MakeIdentity("server");
  // In a network of its own, where every address is still this machine's alone.
  const std::vector<std::string> apart = {"unshare", "--user", "--map-root-user", "--net"};
  const auto start = [&](std::vector<std::string> flags) -> std::string {
    flags.insert(flags.end(), {"--slots", "0"});
    try {
      return contest_.Start(flags, 0, apart)->Log();
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };
  const std::string cert = "--tls-cert=" + Path("server.pem");
  const std::string key = "--tls-key=" + Path("server.key");
  EXPECT_THAT(start({"--listen", "0.0.0.0:0"}), HasSubstr("needs TLS (--tls-cert and --tls-key);"));
  EXPECT_THAT(start({"--metrics", "0.0.0.0:0"}), HasSubstr("needs TLS"));
  EXPECT_THAT(start({"--listen", "[::]:0", cert, key, "--data", Path("fresh")}),
              HasSubstr("needs a token"));
  EXPECT_THAT(start({"--listen", "0.0.0.0:0", "--metrics", "0.0.0.0:0", cert, key}),
              HasSubstr("listening on"));
  EXPECT_THAT(start({"--listen", "0.0.0.0:0", "--insecure"}), HasSubstr("listening on"));
}

}  // namespace
}  // namespace juiz
