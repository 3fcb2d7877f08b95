#include "services/api/grpc/call_gate.h"

#include <grpcpp/server_context.h>

#include "absl/strings/str_cat.h"
#include "services/api/auth/authenticator.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz {
namespace {

absl::string_view TokenOf(const grpc::CallbackServerContext& context) {
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return "";
  return BearerToken({header->second.data(), header->second.size()});
}

}  // namespace

absl::StatusOr<Caller> CallGate::Identify(const grpc::CallbackServerContext& context,
                                          Role role) const {
  if (authenticator_ == nullptr) return Caller{.role = Role::kAdmin};
  return authenticator_->Admit(TokenOf(context), role);
}

absl::StatusOr<CallGate::Permit> CallGate::Admit(const grpc::CallbackServerContext& context,
                                                 const Caller& caller, Access access) {
  if (access == Access::kAnybody) return Permit();
  if (access >= Access::kAdmin && !caller.is_admin())
    JUIZ_RETURN_IF_ERROR(Identify(context, Role::kAdmin).status());
  if (access == Access::kRun) JUIZ_RETURN_IF_ERROR(runs_code_);
  const absl::MutexLock lock(&mutex_);
  if (closed_)
    return absl::UnavailableError("the server is shutting down; try again, or another node");
  if (access == Access::kRun || access == Access::kImport) {
    if (running_ < kMaxOpenCalls) return Count(running_);
    return absl::ResourceExhaustedError(
        absl::StrCat("the server has ", kMaxOpenCalls, " calls open; try again shortly"));
  }
  Usage& usage = by_caller_[caller.name];
  if (access == Access::kUpload) {
    // One caller may take half of them, so that it cannot keep the others out.
    if (uploading_ < kMaxOpenUploads && usage.uploads < kMaxOpenUploads / 2)
      return std::make_shared<std::pair<Permit, Permit>>(Count(uploading_), Count(usage.uploads));
    return absl::ResourceExhaustedError(
        "too many outputs are being sent at once; try again shortly");
  }
  int64_t& count = access == Access::kWatch ? usage.watches : usage.calls;
  if (count < (access == Access::kWatch ? kMaxOpenWatches : kMaxOpenStoreCalls))
    return Count(count);
  return absl::ResourceExhaustedError(
      absl::StrCat("this caller has ", count, " such calls open; try again shortly"));
}

CallGate::Permit CallGate::Count(int64_t& count) {
  ++count;
  return {&count, [this](int64_t* counted) {
            const absl::MutexLock lock(&mutex_);
            --*counted;
          }};
}

bool CallGate::CloseAndWait(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  const auto empty = [this] { return running_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), timeout);
}

}  // namespace juiz
