#include "services/api/grpc/health.h"

#include <optional>
#include <vector>

#include "grpc/health/v1/health.pb.h"
#include "services/api/grpc/unary_call.h"

namespace juiz {
namespace {

using HealthRequest = grpc::health::v1::HealthCheckRequest;
using HealthResponse = grpc::health::v1::HealthCheckResponse;

HealthResponse HealthOf(const std::string& service, bool serving) {
  HealthResponse response;
  response.set_status(serving ? HealthResponse::SERVING : HealthResponse::NOT_SERVING);
  if (!service.empty() && service != "juiz.v1.JudgeService" &&
      service != "juiz.v1.ProblemService" && service != "juiz.v1.SubmissionService") {
    response.set_status(HealthResponse::SERVICE_UNKNOWN);
  }
  return response;
}

}  // namespace

class HealthService::WatchCall final : public SingleRequestCall<HealthRequest> {
 public:
  WatchCall(Arrival arrival, HealthService* health)
      : SingleRequestCall(std::move(arrival)), health_(*health) {}

  // Sends the state if it has changed, or ends the call if the caller has gone.
  void Proceed() {
    std::unique_lock lock(health_.mutex_);
    if (!watching_ || writing_) return;
    if (cancelled_) {
      watching_ = false;
      health_.watches_.erase(self());
      lock.unlock();
      return End(absl::CancelledError());
    }
    const HealthResponse response = HealthOf(request().service(), health_.serving_);
    if (std::exchange(sent_, response.status()) == response.status()) return;
    writing_ = true;
    lock.unlock();
    Write(response);
  }

 private:
  std::shared_ptr<WatchCall> self() {
    return std::static_pointer_cast<WatchCall>(shared_from_this());
  }

  void OnRequest() override {
    Change([&] { watching_ = health_.watches_.insert(self()).second; });
  }
  void OnWriteDone(bool ok) override {
    Change([&] {
      writing_ = false;
      cancelled_ |= !ok;
    });
  }
  void OnCancel() override {
    Change([&] { cancelled_ = true; });
  }

  void Change(absl::FunctionRef<void()> change) {
    {
      const std::lock_guard lock(health_.mutex_);
      change();
    }
    Proceed();
  }

  HealthService& health_;
  // The service's mutex guards these.
  std::optional<HealthResponse::ServingStatus> sent_;
  bool watching_ = false;
  bool writing_ = false;
  bool cancelled_ = false;
};

RpcMethods HealthService::Methods() {
  const auto check = [this](const Call&, const HealthRequest& request, const auto& reply) {
    std::unique_lock lock(mutex_);
    const HealthResponse response = HealthOf(request.service(), serving_);
    lock.unlock();
    if (response.status() != HealthResponse::SERVICE_UNKNOWN) return reply(response);
    reply(absl::NotFoundError("the server has no such service"));
  };
  RpcMethods methods = {
      {"/grpc.health.v1.Health/Check",
       UnaryMethod<HealthRequest, HealthResponse>(Access::kAnybody, check)},
      {"/grpc.health.v1.Health/Watch", MethodOf<WatchCall>(Access::kAnybody, this)}};
  for (auto& [path, method] : methods) method.is_work = false;
  return methods;
}

void HealthService::Set(bool serving) {
  std::unique_lock lock(mutex_);
  serving_ = serving && !closed_;
  const std::vector watches(watches_.begin(), watches_.end());
  lock.unlock();
  for (const std::shared_ptr<WatchCall>& watch : watches) watch->Proceed();
}

void HealthService::Close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  Set(false);
}

}  // namespace juiz
