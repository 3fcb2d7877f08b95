#include <utility>

#include "absl/strings/str_cat.h"
#include "services/api/grpc/reflection.h"
#include "services/api/grpc/services.h"
#include "services/base/text.h"

namespace juiz {
namespace {

class UnknownCall final : public Call {
 public:
  UnknownCall(Arrival arrival, std::string path)
      : Call(std::move(arrival)), path_(std::move(path)) {}

 private:
  void OnBegin() override {
    End(absl::UnimplementedError(
        absl::StrCat("there is no method ", Quoted(path_, 200), "; server reflection lists them")));
  }
  void OnRead(absl::StatusOr<bool>) override {}

  const std::string path_;
};

class ReflectionCall final : public Call {
 public:
  ReflectionCall(Arrival arrival, PluginCatalog* catalog)
      : Call(std::move(arrival)), catalog_(*catalog) {}

 private:
  void OnBegin() override { Read(request_); }

  void OnRead(absl::StatusOr<bool> more) override {
    if (!more.value_or(false)) return End(more.status());
    Write(Reflect(*catalog_.snapshot(), request_));
  }

  void OnWriteDone(bool ok) override { ok ? Read(request_) : End(absl::CancelledError()); }

  PluginCatalog& catalog_;
  grpc::reflection::v1::ServerReflectionRequest request_;
};

// A call of a problem's own Solve method. Its response has no verdict, so a failed run is an error.
// The server checks its request as bytes, in a slot, and only the plugin's host parses it.
class TypedCall final : public Call {
 public:
  TypedCall(Arrival arrival, Judge* judge, std::shared_ptr<const LoadedProblem> loaded)
      : Call(std::move(arrival)), judge_(*judge), loaded_(std::move(loaded)) {}

 private:
  void OnBegin() override { Read(input_); }

  void OnRead(absl::StatusOr<bool> more) override {
    if (!more.ok()) return End(more.status());
    if (!*more) return End(absl::InvalidArgumentError("the call held no message"));
    judge_.scheduler().Post([this, loaded = loaded_, input = std::move(input_)] {
      const Outcome outcome = SolveMessage(*loaded->plugin, kReferenceSolver, input,
                                           loaded->problem.limits, cancellation_);
      outcome.ended_well() ? WriteLast(*outcome.output.in_memory()) : End(ErrorFor(outcome));
    });
  }

  void OnCancel() override { cancellation_.Cancel(); }

  static absl::Status ErrorFor(const Outcome& outcome) {
    const std::string message =
        absl::StrCat(Verdict_Name(outcome.verdict), ": ", outcome.Explanation());
    switch (outcome.verdict) {
      case v1::VERDICT_INVALID_INPUT:
        return absl::InvalidArgumentError(outcome.message);
      case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      case v1::VERDICT_OUTPUT_LIMIT_EXCEEDED:
        return absl::ResourceExhaustedError(message);
      default:
        return absl::InternalError(message);
    }
  }

  Judge& judge_;
  const std::shared_ptr<const LoadedProblem> loaded_;
  std::string input_;
  Cancellation cancellation_;
};

}  // namespace

RpcMethod PluginMethod(const Services& services, const std::string& path) {
  PluginCatalog& plugins = services.library.plugins();
  if (IsReflectionMethod(path)) {
    RpcMethod method = MethodOf<ReflectionCall>(Access::kAdmin, &plugins);
    method.is_work = false;
    return method;
  }
  const std::shared_ptr<const PluginCatalog::Snapshot> snapshot = plugins.snapshot();
  for (const auto& [id, loaded] : snapshot->problems) {
    if (path == absl::StrCat("/", loaded->problem.plugin.service, "/Solve"))
      return MethodOf<TypedCall>(Access::kRun, &services.judge, loaded);
  }
  return MethodOf<UnknownCall>(Access::kAdmin, path);
}

}  // namespace juiz
