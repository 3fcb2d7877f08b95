#ifndef JUIZ_TESTS_E2E_STREAM_H_
#define JUIZ_TESTS_E2E_STREAM_H_

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <memory>
#include <string>

#include "juiz/v1/judge.grpc.pb.h"
#include "tests/support/juiz_process.h"

namespace juiz {

// An Evaluate call, driven one message at a time.
class Stream {
 public:
  Stream(const TestServer& server, const std::string& problem, double time_limit = 0,
         std::chrono::milliseconds deadline = std::chrono::minutes(2))
      : stub_(grpc::CreateChannel(server.address(), grpc::InsecureChannelCredentials())) {
    context.set_deadline(std::chrono::system_clock::now() + deadline);
    call = stub_.Evaluate(&context);
    v1::EvaluateRequest request;
    request.mutable_start()->set_problem(problem);
    request.mutable_start()->mutable_limits()->set_time_seconds(time_limit);
    v1::EvaluateResponse response;
    started = call->Write(request) && call->Read(&response);
  }
  ~Stream() { context.TryCancel(); }

  bool Send(const std::string& input, const std::string& answer, int copies = 1) {
    v1::EvaluateRequest request;
    for (int i = 0; i < copies; ++i) {
      v1::Test& test = *request.mutable_batch()->add_tests();
      test.set_input(input);
      test.set_answer(answer);
    }
    return call->Write(request);
  }

  v1::Verdict Judge(const std::string& input, const std::string& answer) {
    v1::EvaluateResponse response;
    if (!Send(input, answer) || !call->Read(&response)) return v1::VERDICT_UNSPECIFIED;
    return response.batch().results(0).verdict();
  }

  // Reads all that is left.
  grpc::Status Drain() {
    for (v1::EvaluateResponse response; call->Read(&response);) summary = response.summary();
    return call->Finish();
  }

  grpc::Status Finish() {
    call->WritesDone();
    return Drain();
  }

  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::EvaluateRequest, v1::EvaluateResponse>> call;
  bool started = false;
  v1::Summary summary;

 private:
  v1::JudgeService::Stub stub_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_E2E_STREAM_H_
