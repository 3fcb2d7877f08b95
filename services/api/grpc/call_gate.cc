#include "services/api/grpc/call_gate.h"

#include <grpcpp/server_context.h>

#include "absl/strings/str_cat.h"
#include "services/api/auth/authenticator.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// For the requests that are being served: of all callers, and of one that is no admin.
constexpr int64_t kMostRequestBytes = 256 * kMiB;
constexpr int64_t kMostRequestBytesOfSubmitter = 128 * kMiB;
// The limits on open calls are enough for these, so large requests cannot keep them out.
constexpr int64_t kSmallRequestBytes = 16 * kKiB;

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
  if (access != Access::kSubmitter && access != Access::kWatch && !caller.is_admin())
    JUIZ_RETURN_IF_ERROR(Identify(context, Role::kAdmin).status());
  if (access == Access::kRun) JUIZ_RETURN_IF_ERROR(runs_code_);
  const absl::MutexLock lock(&mutex_);
  if (closed_)
    return absl::UnavailableError("the server is shutting down; try again, or another node");
  if (access == Access::kRun || access == Access::kImport) {
    if (running_ < kMaxOpenCalls) return Count(running_, 1);
    return absl::ResourceExhaustedError(
        absl::StrCat("the server has ", kMaxOpenCalls, " calls open; try again shortly"));
  }
  Usage& usage = by_caller_[caller.name];
  int64_t& count = access == Access::kWatch ? usage.watches : usage.calls;
  if (count < (access == Access::kWatch ? kMaxOpenWatches : kMaxOpenStoreCalls))
    return Count(count, 1);
  return absl::ResourceExhaustedError(
      absl::StrCat("this caller has ", count, " such calls open; try again shortly"));
}

absl::StatusOr<CallGate::Permit> CallGate::Reserve(const Caller& caller, int64_t bytes) {
  if (bytes <= kSmallRequestBytes) return Permit();
  const absl::MutexLock lock(&mutex_);
  int64_t& own = by_caller_[caller.name].bytes;
  const bool is_past_own = !caller.is_admin() && own + bytes > kMostRequestBytesOfSubmitter;
  if (!is_past_own && bytes_ + bytes <= kMostRequestBytes) return Count(own, bytes, &bytes_);
  return absl::ResourceExhaustedError(
      absl::StrCat(is_past_own ? "this caller's" : "all", " open requests may take at most ",
                   FormatBytes(is_past_own ? kMostRequestBytesOfSubmitter : kMostRequestBytes),
                   "; try again shortly"));
}

CallGate::Permit CallGate::Count(int64_t& count, int64_t amount, int64_t* total) {
  count += amount;
  if (total != nullptr) *total += amount;
  return {&count, [this, amount, total](int64_t* counted) {
            const absl::MutexLock lock(&mutex_);
            *counted -= amount;
            if (total != nullptr) *total -= amount;
          }};
}

bool CallGate::CloseAndWait(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  const auto empty = [this] { return running_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), timeout);
}

}  // namespace juiz
