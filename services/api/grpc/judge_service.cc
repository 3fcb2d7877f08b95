#include "juiz/v1/judge.pb.h"
#include "services/api/grpc/authoring_calls.h"
#include "services/api/grpc/evaluation_call.h"
#include "services/api/grpc/services.h"
#include "services/api/grpc/unary_call.h"
#include "services/judge/reference.h"

namespace juiz {
namespace {

using Loaded = std::shared_ptr<const LoadedProblem>;
using Planned = absl::StatusOr<EvaluationRequest>;

absl::Status OutOfOrder() {
  return absl::InvalidArgumentError("the first message, and no other, must be `start`");
}

// What Evaluate and Validate share: a start message, then tests.
template <typename RequestType, typename ResponseType>
struct TestStream {
  using Request = RequestType;
  using Response = ResponseType;

  static absl::StatusOr<Opening> Open(const Request& first) {
    if (!first.has_start()) return OutOfOrder();
    return Opening{first.start().problem()};
  }
  static absl::Status Feed(Request& request, bool first, TestIntake& intake) {
    if (request.has_batch()) return intake.Add(*request.mutable_batch());
    if (request.has_chunk()) return intake.Add(*request.mutable_chunk());
    return first ? absl::OkStatus() : OutOfOrder();
  }
  static absl::Status End(TestIntake& intake) { return intake.Close(); }
};

struct EvaluateMethod : TestStream<v1::EvaluateRequest, v1::EvaluateResponse> {
  static absl::StatusOr<Opening> Open(const Request& first) {
    JUIZ_ASSIGN_OR_RETURN(Opening opening, TestStream::Open(first));
    if (first.start().has_source() && first.start().problem().empty()) opening.problem.reset();
    opening.many = first.start().many_programs();
    return opening;
  }
  static Planned Plan(const Judge& judge, const Loaded& loaded, const Request& first,
                      OutputSource outputs) {
    return PlanEvaluation(judge, loaded, first.start(), std::move(outputs));
  }
  static absl::Status Feed(Request& request, bool first, TestIntake& intake) {
    if (!request.ends_program() || request.kind_case() != Request::KIND_NOT_SET)
      JUIZ_RETURN_IF_ERROR(TestStream::Feed(request, first, intake));
    return request.ends_program() ? intake.Close() : absl::OkStatus();
  }
  static bool Translate(v1::EvaluateResponse& from, Response& to) {
    to.Swap(&from);
    return true;
  }
};

struct ValidateMethod : TestStream<v1::ValidateRequest, v1::ValidateResponse> {
  static Planned Plan(const Judge& /*judge*/, const Loaded& loaded, const Request& first,
                      const OutputSource& /*outputs*/) {
    return PlanValidation(loaded, first.start().problem_tests(), first.start().strict());
  }
  static bool Translate(v1::EvaluateResponse& from, Response& to) {
    if (from.has_batch()) to.mutable_batch()->Swap(from.mutable_batch());
    if (from.has_summary()) to.mutable_summary()->Swap(from.mutable_summary());
    return from.has_batch() || from.has_summary();
  }
};

// An evaluation of one test with no answer, whose output is returned.
struct SolveMethod {
  using Request = v1::SolveRequest;
  using Response = v1::SolveResponse;

  static absl::StatusOr<Opening> Open(const Request& first) { return Opening{first.problem()}; }
  static Planned Plan(const Judge& judge, const Loaded& loaded, const Request& first,
                      const OutputSource& /*outputs*/) {
    return PlanSolving(judge, loaded, first);
  }
  static absl::Status Feed(Request& request, bool first, TestIntake& intake) {
    if (!first && (!request.problem().empty() || !request.solver().empty() ||
                   request.has_limits() || request.has_source())) {
      return absl::InvalidArgumentError("only the first message may hold more than input");
    }
    v1::TestChunk chunk;
    chunk.mutable_test()->set_input(std::move(*request.mutable_input()));
    return intake.Add(chunk);
  }
  static absl::Status End(TestIntake& intake) {
    v1::TestChunk chunk;
    chunk.set_last(true);
    JUIZ_RETURN_IF_ERROR(intake.Add(chunk));
    return intake.Close();
  }
  static bool Translate(v1::EvaluateResponse& from, Response& to) {
    // A source that does not compile gives the result, in place of the test that is then skipped.
    if (from.has_compile() && from.compile().verdict() != v1::VERDICT_ACCEPTED) {
      to.mutable_result()->set_verdict(from.compile().verdict());
      to.mutable_result()->set_message(PrintableLines(from.compile().log()));
      return true;
    }
    if (from.has_batch() && from.batch().results(0).verdict() == v1::VERDICT_SKIPPED) return false;
    if (from.has_output()) to.set_output(std::move(*from.mutable_output()));
    if (from.has_batch()) {
      to.mutable_result()->Swap(from.mutable_batch()->mutable_results(0));
      to.mutable_output()->swap(*to.mutable_result()->mutable_output());
      // An interactor rules on a run even where there is no answer.
      if (to.result().verdict() == v1::VERDICT_ACCEPTED)
        to.mutable_result()->set_verdict(v1::VERDICT_UNCHECKED);
    }
    return from.has_output() || from.has_batch();
  }
};

}  // namespace

RpcMethods JudgeMethods(const Services& services) {
  const auto get_capabilities = [&judge = services.judge](const Call&, const auto& request,
                                                          const auto& reply) {
    judge.GetCapabilities(request, reply);
  };
  const std::string service = "/juiz.v1.JudgeService/";
  return {
      {service + "Solve", MethodOf<EvaluationCall<SolveMethod>>(Access::kRun, services)},
      {service + "Evaluate", MethodOf<EvaluationCall<EvaluateMethod>>(Access::kRun, services)},
      {service + "Validate", MethodOf<EvaluationCall<ValidateMethod>>(Access::kRun, services)},
      {service + "Verify", VerifyMethod(services)},
      {service + "Generate", GenerateMethod(services)},
      {service + "Stress", StressMethod(services)},
      {service + "Shrink", ShrinkMethod(services)},
      {service + "GetCapabilities",
       UnaryMethod<v1::GetCapabilitiesRequest, v1::GetCapabilitiesResponse>(Access::kRun,
                                                                            get_capabilities)},
  };
}

}  // namespace juiz
