#include "services/rpc/stress_calls.h"

#include <future>

#include "services/authoring/generate.h"
#include "services/authoring/stress.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/spool.h"
#include "services/rpc/threaded_call.h"

namespace juiz {
namespace {

using GenerateCall = ThreadedCall<GenerateReactor, v1::GenerateResponse>;
using StressCall = ThreadedCall<StressReactor, v1::StressResponse>;

class ShrinkCall final : public ThreadedCall<ShrinkReactor, v1::ShrinkResponse> {
 public:
  bool Read(v1::ShrinkRequest& request) {
    StartRead(&request);
    return read_.Await();
  }

 private:
  void OnReadDone(bool ok) override { read_.Set(ok); }

  Completion read_;
};

template <typename Call>
Call* Begin(absl::StatusOr<CallGate::Pass> pass, const std::function<absl::Status(Call&)>& work) {
  const auto call = std::make_shared<Call>();
  if (call->Enter(std::move(pass))) call->RunOnThread([call, work] { return work(*call); });
  return call.get();
}

template <typename Reactor, typename Response>
absl::Status WriteEvent(ThreadedCall<Reactor, Response>& call, v1::StressEvent& event) {
  Response response;
  response.mutable_event()->Swap(&event);
  return call.Write(response);
}

Library::Found Find(Library& library, const std::string& problem) {
  const auto found = std::make_shared<std::promise<Library::Found>>();
  library.Find(problem, [found](Library::Found loaded) { found->set_value(std::move(loaded)); });
  return found->get_future().get();
}

absl::StatusOr<Content> ReadInput(ShrinkCall& call, v1::ShrinkRequest request, const Judge& judge) {
  Spool input(judge.spool_folder(), kMaxTestFileBytes);
  while (true) {
    const absl::Status written = input.Write(request.input());
    if (absl::IsOutOfRange(written)) {
      return absl::ResourceExhaustedError("an input may have " + FormatBytes(kMaxTestFileBytes));
    }
    JUIZ_RETURN_IF_ERROR(written);
    if (!call.Read(request)) return input.Take();
    if (request.has_matchup() || request.has_problem_test()) {
      return absl::InvalidArgumentError("only the first message may hold more than input");
    }
  }
}

}  // namespace

GenerateReactor* BeginGenerate(const v1::GenerateRequest& request, Library& library,
                               absl::StatusOr<CallGate::Pass> pass) {
  return Begin<GenerateCall>(std::move(pass), [&](GenerateCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, Find(library, request.problem()));
    return Generate(library.judge(), *loaded, request, call.caller_gone(),
                    [&](v1::GenerateResponse& response) { return call.Write(response); });
  });
}

StressReactor* BeginStress(const v1::StressRequest& request, Library& library,
                           absl::StatusOr<CallGate::Pass> pass) {
  return Begin<StressCall>(std::move(pass), [&](StressCall& call) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, Find(library, request.matchup().problem()));
    return Stress(library.judge(), *loaded, request, call.caller_gone(),
                  [&](v1::StressEvent& event) { return WriteEvent(call, event); });
  });
}

ShrinkReactor* BeginShrink(Library& library, absl::StatusOr<CallGate::Pass> pass) {
  return Begin<ShrinkCall>(std::move(pass), [&](ShrinkCall& call) -> absl::Status {
    v1::ShrinkRequest first;
    if (!call.Read(first) || !first.has_matchup()) {
      return absl::InvalidArgumentError("the first message must hold a matchup");
    }
    JUIZ_ASSIGN_OR_RETURN(const auto loaded, Find(library, first.matchup().problem()));
    JUIZ_ASSIGN_OR_RETURN(Content input, ReadInput(call, first, library.judge()));
    return Shrink(library.judge(), *loaded, first, std::move(input), call.caller_gone(),
                  [&](v1::StressEvent& event) { return WriteEvent(call, event); });
  });
}

}  // namespace juiz
