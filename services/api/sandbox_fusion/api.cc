#include "services/api/sandbox_fusion/api.h"

#include <spdlog/spdlog.h>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "services/api/sandbox_fusion/reply.h"
#include "services/base/clock.h"
#include "services/base/future.h"
#include "services/base/status.h"

namespace juiz::sandbox_fusion {
namespace {

// The only status that verl retries. It scores any other failure as zero.
constexpr int kTryAgain = 504;
// verl gives up on a reply that is silent for both of its timeouts and 10 s.
constexpr absl::Duration kExtraSilence = absl::Seconds(5);
constexpr std::chrono::milliseconds kLookEvery(100);

// The clients take only a URL, and they send the password of a URL as Basic credentials.
std::string FindToken(const HttpRequest& request, Role) {
  constexpr absl::string_view kScheme = "Basic ";
  const std::string header = request.Header("authorization");
  if (!absl::StartsWithIgnoreCase(header, kScheme)) return std::string(BearerToken(header));
  std::string credentials;
  if (!absl::Base64Unescape(header.substr(kScheme.size()), &credentials)) return "";
  return credentials.substr(credentials.find(':') + 1);
}

// A run that the judge has been given, and the place in the waiting room that it holds.
class PendingRun {
 public:
  PendingRun(Judge& judge, const Queue& queue, const HttpCall& call, Request request,
             std::shared_ptr<void> place)
      : queue_(queue),
        has_hung_up_(call.http.has_hung_up),
        place_(std::move(place)),
        form_(std::move(request.form)),
        silence_(request.timeouts + kExtraSilence) {
    result_ = Ask<absl::StatusOr<RunResult>>([&](const auto& reply) {
      // The job may outlive this object, and needs the cancellation to its end.
      const auto done = [reply, kept = cancellation_](absl::StatusOr<RunResult> result) {
        reply(std::move(result));
      };
      judge.Run(std::move(request.run), *cancellation_, done, Priority::kLive, call.caller.name);
    });
  }
  ~PendingRun() { cancellation_->Cancel(); }

  // Gives the reply, once. Gives nothing if the caller must first be told to go on waiting.
  std::optional<HttpResponse> Await() {
    const absl::Time until = SteadyNow() + silence_;
    while (result_.wait_for(kLookEvery) == std::future_status::timeout) {
      if (queue_.closed()) return Respond(kTryAgain, ShowFault("the server is shutting down"));
      // A cancelled job holds its input until its turn, so it also keeps its place until then.
      if (has_hung_up_()) {
        cancellation_->Cancel();
      } else if (SteadyNow() >= until) {
        return std::nullopt;
      }
    }
    const absl::StatusOr<RunResult> result = result_.get();
    const absl::StatusOr<Json> shown = result.ok() ? ShowResult(form_, *result) : result.status();
    if (shown.ok()) return Respond(200, *shown);
    const absl::Status& fault = shown.status();
    if (!absl::IsCancelled(fault)) spdlog::warn("/run_code failed: {}", Printable(fault.message()));
    // Another try would not bring a missing toolchain.
    return Respond(absl::IsFailedPrecondition(fault) ? 200 : kTryAgain, ShowFault(fault.message()));
  }

 private:
  const Queue& queue_;
  const std::function<bool()> has_hung_up_;
  const std::shared_ptr<void> place_;
  const ReplyForm form_;
  const absl::Duration silence_;
  const std::shared_ptr<Cancellation> cancellation_ = std::make_shared<Cancellation>();
  std::future<absl::StatusOr<RunResult>> result_;
};

// JSON may begin with any number of spaces. Each one restarts the client's timeout, so a request
// can wait for a slot as long as it must.
HttpResponse ReplySlowly(std::shared_ptr<PendingRun> run) {
  HttpResponse response = Respond(200, {});
  response.body = " ";
  response.more = [run = std::move(run), ended = false]() mutable -> std::string {
    if (ended) return "";
    std::optional<HttpResponse> reply = run->Await();
    ended = reply.has_value();
    return reply ? std::move(reply->body) : " ";
  };
  return response;
}

HttpResponse RunCode(Judge& judge, const Queue& queue, const HttpCall& call) {
  if (!queue.options().own_tests)
    return Error(403, "this server runs no program on a caller's own input");
  absl::StatusOr<Request> request = ParseRequest(call.parameters, judge.languages());
  if (!request.ok()) {
    return Error(absl::IsResourceExhausted(request.status()) ? 413 : 422,
                 request.status().message());
  }
  std::shared_ptr<void> place =
      call.waiting_room.Enter(call.caller.name, queue.options().caller_limit);
  if (place == nullptr) {
    return Respond(kTryAgain,
                   ShowFault("too many requests are waiting, or the server is shutting down"));
  }
  auto run =
      std::make_shared<PendingRun>(judge, queue, call, *std::move(request), std::move(place));
  std::optional<HttpResponse> reply = run->Await();
  return reply ? *std::move(reply) : ReplySlowly(std::move(run));
}

}  // namespace

HttpApi MakeApi(Judge& judge, const Queue& queue) {
  const auto run_code = [&](const HttpCall& call) { return RunCode(judge, queue, call); };
  return {.name = "SandboxFusion's API",
          .routes = {{"POST", "/run_code", run_code}},
          .find_token = FindToken,
          .busy_status = kTryAgain};
}

}  // namespace juiz::sandbox_fusion
