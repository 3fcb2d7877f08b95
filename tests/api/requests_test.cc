// No request may grow to more than the limits allow, alone or with others.

#include <gmock/gmock.h>

#include <future>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "juiz/v1/judge.pb.h"
#include "services/api/grpc/request_memory.h"
#include "services/base/api_limits.h"
#include "tests/api/raw_client.h"
#include "tests/support/http.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using absl::StatusCode;

constexpr char kEvaluatePath[] = "/juiz.v1.JudgeService/Evaluate";

class Requests : public testing::Test {
 protected:
  void ExpectGrowthUnder(int64_t bytes) {
    RecordProperty("growth_mib", (server_.PeakMemory() - at_start_) / kMiB);
    EXPECT_LT(server_.PeakMemory() - at_start_, bytes * kMemoryScale);
    EXPECT_TRUE(CallWithBytes(server_.Connect(), kListPath, server_.submitter).ok());
  }

  // The path of every method of juiz.v1, and of one of each other kind.
  static std::vector<std::string> Paths() {
    std::vector<std::string> paths = {kReflectionPath, "/juiz.problems.bits.v1.BitsService/Solve"};
    for (const auto* message : {v1::SolveRequest::descriptor(), v1::Problem::descriptor(),
                                v1::Submission::descriptor()}) {
      const auto& service = *message->file()->service(0);
      for (int i = 0; i < service.method_count(); ++i)
        paths.push_back(absl::StrCat("/", service.full_name(), "/", service.method(i)->name()));
    }
    return paths;
  }

  static std::string InSource(const std::string& bytes) {
    return WireField(v1::CreateSubmissionRequest::kSourceFieldNumber, bytes);
  }

  CappedServer server_{{}};
  const std::shared_ptr<grpc::Channel> channel_ = server_.Connect();
  const int64_t at_start_ = server_.PeakMemory();
};

TEST_F(Requests, EveryMethodChecksTheTokenBeforeItWaitsForAMessage) {
  for (const std::string& path : Paths()) {
    const Fd socket = Dial(server_.address());
    SendBytes(socket, Http2Preface() + Http2Headers(path));
    std::string reply;
    Eventually(
        [&] { return HasEnded(socket, &reply) || reply.find("TOKEN_NEEDED") != reply.npos; });
    EXPECT_THAT(reply, testing::HasSubstr("TOKEN_NEEDED")) << path;
  }
}

TEST_F(Requests, EveryMethodStopsInflatingAtTheLimit) {
  const std::vector<std::string> large = {std::string(kMaxMessageBytes + 1, '\0')};
  for (const std::string& path : Paths()) {
    EXPECT_EQ(
        CallWithBytes(channel_, path, server_.admin, large, GRPC_COMPRESS_GZIP).status().code(),
        StatusCode::kResourceExhausted)
        << path;
  }
}

TEST_F(Requests, AHugeCompressedMessageTakesNoMoreThanTheLimit) {
  const std::vector<std::string> huge = {std::string(200 * kMiB, '\0')};
  const auto code = [&](const char* path, const std::string& token, auto compression) {
    return CallWithBytes(channel_, path, token, huge, compression).status().code();
  };
  EXPECT_EQ(code(kCreatePath, "", GRPC_COMPRESS_GZIP), StatusCode::kUnauthenticated);
  EXPECT_EQ(code(kCheckPath, "", GRPC_COMPRESS_GZIP), StatusCode::kResourceExhausted);
  EXPECT_EQ(code(kCreatePath, server_.submitter, GRPC_COMPRESS_DEFLATE),
            StatusCode::kResourceExhausted);
  ExpectGrowthUnder(48 * kMiB);
}

TEST_F(Requests, CompressedRequestsWithinTheLimitWork) {
  const std::string input = Repeated("20 22\n", 100'000);
  std::string request = InCOn(input, SumProgram()).SerializeAsString();
  // An unknown field fills it to the last byte.
  request += WireField(15, std::string(kMaxMessageBytes - request.size() - 5, 'x'));
  ASSERT_EQ(request.size(), kMaxMessageBytes);
  for (const auto compression : {GRPC_COMPRESS_GZIP, GRPC_COMPRESS_DEFLATE}) {
    v1::CreateSubmissionResponse response;
    ASSERT_TRUE(response.ParseFromString(
        Must(CallWithBytes(channel_, kCreatePath, server_.submitter, {request}, compression))));
    v1::GetSubmissionRequest get;
    get.set_id(response.submission().id());
    get.set_with_request(true);
    v1::GetSubmissionResponse stored;
    ASSERT_TRUE(stored.ParseFromString(
        Must(CallWithBytes(channel_, "/juiz.v1.SubmissionService/GetSubmission", server_.submitter,
                           {get.SerializeAsString()}, compression))));
    EXPECT_TRUE(stored.request().own_test().input() == input);
  }
}

TEST_F(Requests, MillionsOfEmptyFieldsAreRefusedUnparsed) {
  for (const std::string& request :
       {InSource(Repeated(WireField(v1::Source::kFilesFieldNumber, ""), 8'000'000)),
        Repeated(InSource(WireField(v1::Source::kFilesFieldNumber, "")), 4'000'000),
        Repeated(WireField(15, ""), 8'000'000), Repeated("\x7b\x7c", 8'000'000),
        "\x7b" + Repeated("\x78\x01", 8'000'000) + "\x7c"}) {
    const absl::Status status =
        CallWithBytes(channel_, kCreatePath, server_.submitter, {request}).status();
    EXPECT_THAT(status.ToString(), testing::ContainsRegex("RESOURCE_EXHAUSTED.*fields"));
  }
  EXPECT_FALSE(
      CallWithBytes(channel_, kCreatePath, server_.submitter, {Repeated("\x7b", kMiB)}).ok());
  ExpectGrowthUnder(96 * kMiB);
}

TEST_F(Requests, AFullBatchOfTestsWithEveryFieldIsValid) {
  v1::EvaluateRequest start;
  start.mutable_start()->set_problem("bits");
  v1::EvaluateRequest batch;
  for (int i = 0; i < kMaxTestsInBatch; ++i) {
    v1::Test& test = *batch.mutable_batch()->add_tests();
    test.set_name("n");
    test.set_group("g");
    test.set_input("1 1");
    test.set_answer("1");
    test.set_fault("f");
  }
  v1::EvaluateResponse last;
  ASSERT_TRUE(last.ParseFromString(Must(
      CallWithBytes(channel_, kEvaluatePath, server_.admin,
                    {start.SerializeAsString(), batch.SerializeAsString()}, GRPC_COMPRESS_GZIP))));
  EXPECT_EQ(last.summary().total(), kMaxTestsInBatch);
}

TEST_F(Requests, ABurstPastTheBudgetWaitsItsTurn) {
  const std::vector<std::string> large = {
      InCOn(std::string(6 * kMiB, '1'), SumProgram()).SerializeAsString()};
  std::vector<std::future<absl::Status>> calls;
  while (calls.size() < 50) {
    calls.push_back(std::async(std::launch::async, [&] {
      return CallWithBytes(channel_, kCreatePath, server_.submitter, large, GRPC_COMPRESS_GZIP)
          .status();
    }));
  }
  for (std::future<absl::Status>& call : calls) EXPECT_EQ(call.get(), absl::OkStatus());
  ExpectGrowthUnder(900 * kMiB);
}

TEST_F(Requests, AWatchCannotHoldALargeRequest) {
  EXPECT_TRUE(absl::IsResourceExhausted(
      CallWithBytes(channel_, "/juiz.v1.SubmissionService/WatchSubmission", server_.submitter,
                    {WireField(15, std::string(kMiB, 'x'))})
          .status()));
}

TEST(RequestMemoryTest, RequestsWaitWithinABoundAndAdminsKeepAPart) {
  RequestMemory memory;
  absl::Mutex mutex;
  std::vector<absl::StatusOr<RequestMemory::Reservation>> results;
  const auto reserve = [&](const Caller& caller, int mebibytes, bool may_wait) {
    memory.Reserve(caller, mebibytes * kMiB, may_wait, [&](auto reserved) {
      const absl::MutexLock lock(&mutex);
      results.push_back(std::move(reserved));
    });
  };
  const auto outcomes = [&] {
    const absl::MutexLock lock(&mutex);
    std::string text;
    for (const auto& result : results) text += result.ok() ? '+' : '-';
    return text;
  };
  reserve({"a"}, 128, false);
  reserve({"a"}, 1, false);
  reserve({"b"}, 128, false);
  reserve({"c"}, 1, false);
  reserve({"d", Role::kAdmin}, 64, false);
  for (int i = 0; i < 4; ++i) reserve({"a"}, 128, true);
  EXPECT_EQ(outcomes(), "+-+-+-");
  for (std::string wanted = "+-+-+-+"; wanted.size() <= 9; wanted += '+') {
    {
      const absl::MutexLock lock(&mutex);
      for (auto& result : results) {
        if (result.ok()) result->reset();
      }
    }
    EXPECT_TRUE(Eventually([&] { return outcomes().starts_with(wanted); }));
  }
}

TEST_F(Requests, HugeMessagesOnTheirWayCostOnlyTheirSender) {
  const Fd bystander = Dial(server_.address());
  SendBytes(bystander, Http2Preface() + Http2Headers(kCreatePath, server_.admin));
  const std::vector<std::string> huge = {std::string(200 * kMiB, 'x')};
  std::vector<std::future<absl::Status>> calls;
  while (calls.size() < 5) {
    calls.push_back(std::async(std::launch::async, [&] {
      return CallWithBytes(channel_, kCreatePath, server_.submitter, huge).status();
    }));
  }
  for (std::future<absl::Status>& call : calls) EXPECT_FALSE(call.get().ok());
  EXPECT_FALSE(HasEnded(bystander));
  ExpectGrowthUnder(800 * kMiB);
}

TEST(HealthRequests, CannotFillTheServerWithNoToken) {
  const std::vector<std::string> huge = {std::string(400 * kMiB, 'x')};
  for (const char* listen : {"127.0.0.1:0", "unix"}) {
    const CappedServer server({.listen = listen});
    const int64_t at_start = server.PeakMemory();
    // A newer gRPC refuses the message by its stated size, before the connection must be closed.
    EXPECT_THAT(CallWithBytes(server.Connect(), kCheckPath, "", huge).status().code(),
                testing::AnyOf(StatusCode::kUnavailable, StatusCode::kResourceExhausted));
    EXPECT_LT(server.PeakMemory() - at_start, 256 * kMiB * kMemoryScale);
    EXPECT_TRUE(CallWithBytes(server.Connect(), kCheckPath, "").ok());
  }
}

TEST_F(Requests, ChunkedHttpBodiesShareOneBudget) {
  const std::string chunk = "f00000\r\n" + std::string(15 * kMiB, ' ') + "\r\n";
  std::vector<Fd> sockets;
  while (sockets.size() < 40) {
    sockets.push_back(Dial(AddressOf(server_.process(), "API")));
    SendBytes(sockets.back(),
              "POST /submissions HTTP/1.1\r\nHost: judge\r\nConnection: close\r\n"
              "Transfer-Encoding: chunked\r\nX-Auth-Token: " +
                  server_.submitter + "\r\n\r\n");
    SendBytes(sockets.back(), chunk);
  }
  SendBytes(sockets.back(), "0\r\n\r\n");
  std::string reply;
  EXPECT_TRUE(Eventually([&] { return HasEnded(sockets.back(), &reply); }));
  EXPECT_THAT(reply, testing::StartsWith("HTTP/1.1 503"));
  ExpectGrowthUnder(560 * kMiB);
}

}  // namespace
}  // namespace juiz
