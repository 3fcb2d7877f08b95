// Handing in outputs: their names, their limits, and their way through the queue.

#include <grpcpp/create_channel.h>

#include "juiz/v1/submission.grpc.pb.h"
#include "services/base/api_limits.h"
#include "tests/kinds/fixture.h"
#include "tests/queue/fixture.h"

namespace juiz {
namespace {

const std::map<std::string, std::string>& OutputOnlyTask() {
  static const auto* const files =
      new std::map<std::string, std::string>{{"task.yaml", "name: task\noutput_only: true"},
                                             {"input/input0.txt", "7\n"},
                                             {"output/output0.txt", "7\n"},
                                             {"input/input1.txt", "5\n"},
                                             {"output/output1.txt", "5\n"}};
  return *files;
}

class Outputs : public KindTest {
 protected:
  Outputs() { Put(OutputOnlyTask()); }

  std::string Log(const std::vector<std::string>& paths) const {
    std::vector<std::string> arguments = {"--outputs"};
    arguments.insert(arguments.end(), paths.begin(), paths.end());
    const Finished run = Juiz("test", arguments);
    return run.out + run.err;
  }
};

TEST_F(Outputs, AFileIsMatchedWithItsTestUnderAnyUsualName) {
  for (const char* name :
       {"output_001.txt", "output1.txt", "001", "001.out", "1.ans", "001.out.txt", "task1.out"}) {
    EXPECT_EQ(Evaluate({"--outputs", Write(name, "5\n")}), "WRONG_ANSWER ACCEPTED: 50") << name;
  }
  EXPECT_THAT(Message(), HasSubstr("no output"));
}

TEST_F(Outputs, AFolderOrAZipGivesWhatItsFilesGive) {
  Write("mine/output_000.txt",
        "\xEF\xBB\xBF"
        "7\r\n");
  Write("mine/deep/output_001.txt", "5");
  Write("mine/input_001.txt", "9");
  for (const std::string& path : {Path("mine"), Zip("mine", "mine.zip")}) {
    EXPECT_EQ(Evaluate({"--outputs", path}), "ACCEPTED ACCEPTED: 100") << path;
    EXPECT_THAT(Log({path}), HasSubstr("input_001.txt\" is the output of no test"));
  }
}

TEST_F(Outputs, FilesThatCannotBeMatchedAreNamed) {
  EXPECT_THAT(Log({Write("1.out", "5"), Write("output_001.txt", "5")}),
              HasSubstr("hand in one of them"));
  EXPECT_THAT(Log({Write("output_000 (1).txt", "7")}), HasSubstr("of 000 or of 001"));
  EXPECT_THAT(Log({Path("1.out"), Write("1.cpp", "")}),
              HasSubstr("1.cpp\" is the output of no test"));
  EXPECT_THAT(Log({Write("notes.txt", "5")}), HasSubstr("name each after its test"));
  EXPECT_THAT(Log({Write("all.zip", "PK\3\4 cut short")}), HasSubstr("not a whole zip"));
  EXPECT_THAT(Log({Path("gone")}), HasSubstr("is no file or folder"));
  std::filesystem::resize_file(Write("big.out", ""), kMaxOutputsBytes + 1);
  EXPECT_THAT(Log({Path("big.out")}), HasSubstr("256 MiB"));
  Put({{"task.yaml", "name: task\ntime_limit: 1\nmemory_limit: 64"}});
  EXPECT_THAT(Log({Path("1.out")}), HasSubstr("takes a program, not outputs"));
}

TEST_F(Outputs, ArchivesShareTheLimitOnWhatIsUnpackedAndNotKept) {
  std::filesystem::resize_file(Write("litter/__MACOSX/x", ""), 20 * kMiB);
  Write("litter/notes.txt", "");
  std::vector<std::string> paths = {Write("1.out", "5"), Zip("litter", "0.zip")};
  EXPECT_THAT(Log(paths), HasSubstr("score 50"));
  for (int copy = 1; copy < 64; ++copy) {
    paths.push_back(Path(absl::StrCat(copy, ".zip")));
    std::filesystem::copy_file(paths[1], paths.back());
  }
  EXPECT_THAT(Log(paths), HasSubstr("16 MiB"));
}

class QueuedOutputs : public ContestTest {
 protected:
  void Import(const TestServer& server) const {
    for (const auto& [name, bytes] : OutputOnlyTask()) Write("task/" + name, bytes);
    ASSERT_EQ(server.Juiz({"import", Path("task")}).status, 0);
    Write("mine/0.out", std::string(9 * kMiB, ' ') + "7\n");
    Write("mine/1.out", "");
  }

  std::string Submit(const TestServer& server, const std::string& key) const {
    const Finished run =
        server.Juiz({"submit", "task", "--no-wait", "--key", key, "--outputs", Path("mine")});
    return run.status == 0 ? run.out.substr(0, run.out.find('\n')) : run.err;
  }

  std::string Stored() const {
    return contest_.Query("SELECT count(DISTINCT submission_id) FROM output_pieces") + " " +
           contest_.Query("SELECT count(*) FROM uploads");
  }
};
JUIZ_TEST_CONTESTS(QueuedOutputs);

TEST_P(QueuedOutputs, TheyOutliveTheServerThatTookThemAndAreRejudged) {
  auto door = contest_.Start({"--slots", "0"});
  Import(*door);
  const std::string id = Submit(*door, "a");
  EXPECT_EQ(Submit(*door, "a"), id);
  Write("mine/1.out", "5");
  EXPECT_THAT(Submit(*door, "a"), HasSubstr("whose request was different"));
  EXPECT_EQ(Stored(), "1 0");
  door.reset();

  const auto judge = contest_.Start({"--slots", "1"}, 1);
  const v1::Submission judged = Must(judge->Await(id));
  EXPECT_EQ(judged.language(), "");
  EXPECT_EQ(judged.judgement().summary().score(), 50);

  Write("task/output/output1.txt", "\n");
  ASSERT_EQ(judge->Juiz({"import", Path("task")}).status, 0);
  ASSERT_EQ(judge->Juiz({"rejudge", id}).status, 0);
  EXPECT_EQ(Must(judge->Await(id)).judgement().summary().score(), 100);

  contest_.Query("DELETE FROM output_pieces WHERE piece > 5");
  ASSERT_EQ(judge->Juiz({"rejudge", id}).status, 0);
  EXPECT_THAT(Must(judge->Await(id)).judgement().error(), HasSubstr("damaged"));
}

TEST_P(QueuedOutputs, ThoseThatAreRefusedOrCutShortLeaveNothing) {
  const auto node = contest_.Start({"--storage-limit", "1"});
  Import(*node);
  EXPECT_THAT(Submit(*node, "a"), HasSubstr("storage limit"));
  EXPECT_THAT(node->Juiz({"submit", "task", Write("a.c", "")}).err, HasSubstr("--outputs"));

  grpc::ClientContext context;
  v1::SubmitOutputsResponse response;
  const auto call = v1::SubmissionService::Stub(
                        grpc::CreateChannel(node->address(), grpc::InsecureChannelCredentials()))
                        .SubmitOutputs(&context, &response);
  v1::SubmitOutputsRequest request;
  request.mutable_submission()->set_problem("task");
  call->Write(request);
  request.mutable_output()->set_name("0.out");
  call->Write(request);
  call->WritesDone();
  EXPECT_THAT(call->Finish().error_message(), HasSubstr("ends_outputs"));

  v1::CreateSubmissionRequest forged;
  forged.set_problem("task");
  forged.set_outputs_digest("x");
  EXPECT_THAT(node->Create(forged),
              FailsWith(absl::StatusCode::kInvalidArgument, "only the server"));
  EXPECT_EQ(Must(node->List()).submissions_size(), 0);
  EXPECT_EQ(Stored(), "0 0");
}

TEST_P(QueuedOutputs, TheyGoWithTheirSubmissionAndADeadServersUploadIsSwept) {
  const auto node = contest_.Start({"--keep-days", "0.00002"});
  Import(*node);
  contest_.Query(GetParam() == "Postgres" ? "INSERT INTO uploads VALUES ('dead', 1)"
                                          : "INSERT INTO uploads VALUES (x'01', 1)");
  ASSERT_EQ(node->Juiz({"submit", "task", "--outputs", Path("mine/0.out")}).status, 1);
  EXPECT_TRUE(Eventually([&] { return Stored() == "0 0"; })) << Stored();
}

}  // namespace
}  // namespace juiz
