// `juizd` against callers that are slow, greedy, wrong or gone.

#include <google/protobuf/text_format.h>

#include <atomic>
#include <thread>

#include "services/base/api_limits.h"
#include "services/base/fd.h"
#include "tests/e2e/fixture.h"
#include "tests/e2e/stream.h"

namespace juiz {
namespace {

class Server : public WithFiles {
 protected:
  // With one slot, this shows that nobody holds it.
  bool Answers() const { return server_.Juiz({"solve", "mischief"}, "echo 7").out == "7\n"; }

  TestServer server_{{"--plugins", TestPlugins(), "--slots", "1"}};
};

TEST_F(Server, ADeadlineOrACancellationStopsTheRun) {
  Stream late(server_, "mischief", 600, std::chrono::milliseconds(500));
  late.Send("spin 0", "0", 100);
  EXPECT_EQ(late.Finish().error_code(), grpc::DEADLINE_EXCEEDED);
  EXPECT_TRUE(Answers());

  Stream cancelled(server_, "mischief", 600);
  cancelled.Send("spin 0", "0", 100);
  absl::SleepFor(absl::Milliseconds(100));
  cancelled.context.TryCancel();
  EXPECT_TRUE(Answers());
}

TEST_F(Server, AVanishedCallerStopsTheRun) {
  const std::string juiz = InstallRoot() / "bin/juiz";
  const Fd out = Must(MakeMemoryFile());
  Child client = Must(Child::Spawn({.argv = {juiz, "test", "mischief", Write("1.in", "spin 0"),
                                             "--time-limit", "600", "--server", server_.address()},
                                    .descriptors = {-1, out.get()}}));
  ASSERT_TRUE(Eventually([&] { return lseek(out.get(), 0, SEEK_CUR) > 0; }));
  absl::SleepFor(absl::Milliseconds(100));
  client.Signal(SIGKILL);
  EXPECT_TRUE(Answers());
}

TEST_F(Server, ALongEvaluationDoesNotStarveAnother) {
  Stream busy(server_, "mischief");
  busy.Send("sleep 100", "100", 5000);
  EXPECT_TRUE(Answers());
}

TEST_F(Server, ASenderThatDoesNotReadIsHeldBackAndLosesNothing) {
  constexpr int kBatches = 2000;
  Stream stream(server_, "mischief");
  std::atomic<int> sent = 0;
  std::thread sender([&] {
    while (sent < kBatches && stream.Send("echo 1", "1", 500)) ++sent;
    stream.call->WritesDone();
  });
  int seen = -1;
  while (std::exchange(seen, sent) != sent) absl::SleepFor(absl::Milliseconds(500));
  EXPECT_LT(seen, kBatches);
  EXPECT_TRUE(Answers());

  v1::EvaluateResponse response;
  while (stream.call->Read(&response) && !response.has_summary()) {
  }
  sender.join();
  EXPECT_EQ(response.summary().passed(), kBatches * 500);
}

TEST_F(Server, RefusesWrongCallsByName) {
  const std::string long_name(kMaxNameBytes + 1, 'n');
  const struct {
    std::string request;
    grpc::StatusCode code;
    const char* message;
  } cases[] = {
      {"start {}", grpc::INVALID_ARGUMENT, "the first message, and no other"},
      {"batch {}", grpc::INVALID_ARGUMENT, "there is no test"},
      {"chunk { test { name: 'a' } }", grpc::INVALID_ARGUMENT, "lacks its last chunk"},
      {"batch { tests { name: '" + long_name + "' } }", grpc::RESOURCE_EXHAUSTED, "4096 bytes"},
  };
  for (const auto& c : cases) {
    v1::EvaluateRequest request;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(c.request, &request));
    Stream stream(server_, "mischief");
    stream.call->Write(request);
    const grpc::Status status = stream.Finish();
    EXPECT_EQ(status.error_code(), c.code);
    EXPECT_THAT(status.error_message(), HasSubstr(c.message));
  }
  EXPECT_EQ(Stream(server_, "nothing").Finish().error_code(), grpc::NOT_FOUND);
  EXPECT_EQ(Stream(server_, "mischief", -1).Finish().error_code(), grpc::INVALID_ARGUMENT);
}

TEST_F(Server, BoundsTheCallsThatAreOpen) {
  std::vector<std::unique_ptr<Stream>> streams;
  for (int i = 0; i < kMaxOpenCalls; ++i) {
    ASSERT_TRUE(streams.emplace_back(std::make_unique<Stream>(server_, "mischief"))->started);
  }
  EXPECT_EQ(Stream(server_, "mischief").Finish().error_code(), grpc::RESOURCE_EXHAUSTED);
  streams.pop_back();
  EXPECT_TRUE(Eventually([&] { return Answers(); }));
}

TEST_F(Server, DrainsOnSigterm) {
  Stream open(server_, "mischief");
  server_.process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return !Answers(); }));
  EXPECT_EQ(Stream(server_, "mischief").Finish().error_code(), grpc::UNAVAILABLE);
  EXPECT_EQ(open.Judge("echo 1", "1"), v1::VERDICT_ACCEPTED);
  EXPECT_TRUE(open.Finish().ok());
  EXPECT_EQ(server_.process().Wait(), 0);
}

TEST_F(Server, ASecondSignalEndsTheDrain) {
  Stream open(server_, "mischief", 600);
  open.Send("spin 0", "0");
  server_.process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return server_.Log().find("draining") != std::string::npos; }));
  server_.process().Signal(SIGINT);
  EXPECT_FALSE(open.Drain().ok());
  EXPECT_EQ(server_.process().Wait(), 0);
}

TEST_F(Server, NeverSharesItsPort) {
  const Finished second = RunProgram(
      {InstallRoot() / "bin/juizd", "--listen", server_.address(), "--data", Path("data")});
  EXPECT_EQ(second.status, 3);
  EXPECT_THAT(second.err, HasSubstr("cannot listen on"));
}

TEST_F(Server, NeverTakesAnothersUnixSocket) {
  const std::vector<std::string> command = {InstallRoot() / "bin/juizd", "--listen",
                                            "unix:" + Path("s"), "--data", Path("data")};
  const auto answers = [&] { return RunJuiz({"problems", "--server", command[2]}).status == 0; };
  const Child first = Must(Child::Spawn({.argv = command}));
  ASSERT_TRUE(Eventually(answers));
  EXPECT_EQ(RunProgram(command).status, 3);
  EXPECT_TRUE(answers());
}

}  // namespace
}  // namespace juiz
