#include "services/api/auth/authenticator.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/base/digest.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/store/tokens.h"

namespace juiz {
namespace {

constexpr absl::Duration kRefreshEvery = absl::Milliseconds(500);

}  // namespace

absl::string_view BearerToken(absl::string_view header) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(header, kScheme)) return "";
  return absl::StripAsciiWhitespace(header.substr(kScheme.size()));
}

absl::StatusOr<std::unique_ptr<Authenticator>> Authenticator::Open(Database& database) {
  std::unique_ptr<Authenticator> authenticator(new Authenticator(database));
  JUIZ_RETURN_IF_ERROR(authenticator->Refresh());
  authenticator->loop_ = std::make_unique<Loop>([self = authenticator.get()] {
    self->Refresh().IgnoreError();
    return kRefreshEvery;
  });
  authenticator->listening_ =
      database.Listen([wake = authenticator->loop_->Waker()](absl::string_view news) {
        if (news == kTokensChanged) wake();
      });
  return authenticator;
}

absl::Status Authenticator::Refresh() {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<StoredToken> tokens, ReadTokens(database_));
  std::map<std::string, Caller> callers;
  for (const StoredToken& token : tokens) {
    if (!token.revoked) callers[token.digest] = token.caller;
  }
  const std::lock_guard lock(mutex_);
  asks_for_tokens_ |= !tokens.empty();
  callers_.swap(callers);
  return absl::OkStatus();
}

bool Authenticator::asks_for_tokens() const {
  const std::lock_guard lock(mutex_);
  return asks_for_tokens_;
}

absl::StatusOr<Caller> Authenticator::Admit(absl::string_view token, Role role) const {
  // How long a search among digests takes says nothing of the tokens.
  const std::string digest = token.empty() ? "" : Digest(token);
  const std::lock_guard lock(mutex_);
  if (!asks_for_tokens_) return Caller{.role = Role::kAdmin};
  if (token.empty())
    return WithReason(reason::kTokenNeeded,
                      absl::UnauthenticatedError("this server needs a token"));
  const auto found = callers_.find(digest);
  if (found == callers_.end())
    return absl::UnauthenticatedError(
        "the token is unknown, or was revoked; ask the server's operator for a new one");
  if (role == Role::kAdmin && !found->second.is_admin()) {
    return WithReason(reason::kAdminNeeded,
                      absl::PermissionDeniedError("this needs an admin's token"));
  }
  return found->second;
}

}  // namespace juiz
