#include "services/api/grpc/authoring_calls.h"

#include "juiz/v1/judge.pb.h"
#include "services/api/grpc/threaded_call.h"
#include "services/authoring/generate.h"
#include "services/authoring/input_maker.h"
#include "services/authoring/stress.h"
#include "services/authoring/verify.h"
#include "services/base/api_limits.h"
#include "services/base/future.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/spool.h"

namespace juiz {
namespace {

using VerifyCall = ThreadedCall<v1::VerifyResponse>;
using GenerateCall = ThreadedCall<v1::GenerateResponse>;
using StressCall = ThreadedCall<v1::StressResponse>;
using ShrinkCall = ThreadedCall<v1::ShrinkResponse>;

template <typename Response>
absl::Status WriteEvent(ThreadedCall<Response>& call, v1::StressEvent& event) {
  Response response;
  response.mutable_event()->Swap(&event);
  return call.Send(response);
}

Library::Found AwaitProblem(Library& library, const std::string& problem) {
  return Ask<Library::Found>([&](auto done) { library.Find(problem, std::move(done)); }).get();
}

absl::StatusOr<Content> ReadInput(ShrinkCall& call, v1::ShrinkRequest request, const Judge& judge) {
  Spool input(judge.spool_folder(), kMaxTestFileBytes);
  while (true) {
    const absl::Status written = input.Write(request.input());
    if (absl::IsOutOfRange(written)) {
      return absl::ResourceExhaustedError("an input may have at most " +
                                          FormatBytes(kMaxTestFileBytes));
    }
    JUIZ_RETURN_IF_ERROR(written);
    JUIZ_ASSIGN_OR_RETURN(const bool more, call.Receive(request));
    if (!more) return input.Take();
    if (request.has_matchup() || request.has_problem_test()) {
      return absl::InvalidArgumentError("only the first message may hold more than input");
    }
  }
}

}  // namespace

RpcMethod VerifyMethod(const Services& services) {
  return MethodOf<VerifyCall>(Access::kRun, [services](VerifyCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto request, call.ReceiveOnly<v1::VerifyRequest>());
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, AwaitProblem(services.library, request.problem()));
    JuryRuns runs(services.judge, call.caller_gone(),
                  [&](const std::string& progress) { call.SendProgress(progress); });
    return Verify(loaded, runs,
                  [&](const v1::VerifyResponse& response) { return call.Send(response); });
  });
}

RpcMethod GenerateMethod(const Services& services) {
  return MethodOf<GenerateCall>(Access::kRun, [services](GenerateCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto request, call.ReceiveOnly<v1::GenerateRequest>());
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, AwaitProblem(services.library, request.problem()));
    JuryRuns runs(services.judge, call.caller_gone());
    JUIZ_ASSIGN_OR_RETURN(const auto problem, InGroup(loaded, request.inputs()));
    return Generate(runs, *problem, request,
                    [&](v1::GenerateResponse& response) { return call.Send(response); });
  });
}

RpcMethod StressMethod(const Services& services) {
  return MethodOf<StressCall>(Access::kRun, [services](StressCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto request, call.ReceiveOnly<v1::StressRequest>());
    JUIZ_ASSIGN_OR_RETURN(const auto loaded,
                          AwaitProblem(services.library, request.matchup().problem()));
    JuryRuns runs(services.judge, call.caller_gone());
    JUIZ_ASSIGN_OR_RETURN(const auto problem, InGroup(loaded, request.inputs()));
    return Stress(runs, *problem, request,
                  [&](v1::StressEvent& event) { return WriteEvent(call, event); });
  });
}

RpcMethod ShrinkMethod(const Services& services) {
  return MethodOf<ShrinkCall>(Access::kRun, [services](ShrinkCall& call) -> absl::Status {
    v1::ShrinkRequest first;
    JUIZ_RETURN_IF_ERROR(call.Receive(first).status());
    if (!first.has_matchup()) {
      return absl::InvalidArgumentError("the first message must hold a matchup");
    }
    JUIZ_ASSIGN_OR_RETURN(const auto loaded,
                          AwaitProblem(services.library, first.matchup().problem()));
    JUIZ_ASSIGN_OR_RETURN(Content input, ReadInput(call, first, services.judge));
    JuryRuns runs(services.judge, call.caller_gone());
    return Shrink(runs, *loaded, first, std::move(input),
                  [&](v1::StressEvent& event) { return WriteEvent(call, event); });
  });
}

}  // namespace juiz
