#include "services/api/http/status_pages.h"

#include "absl/strings/str_cat.h"
#include "services/api/net/descriptors.h"

namespace juiz {

absl::Status CheckHealth(const Authenticator& authenticator, const Judge& judge) {
  if (!HasFreeDescriptors()) return absl::UnavailableError("the server is out of descriptors");
  if (!authenticator.store_is_reachable())
    return absl::UnavailableError("the store does not answer");
  // A server with no slots is not meant to run programs.
  if (judge.slots() == 0 || judge.CheckCanRunPrograms().ok()) return absl::OkStatus();
  // Anybody may ask, so the details are left to the log.
  return absl::FailedPreconditionError(judge.sandbox() == nullptr
                                           ? "programs cannot be confined here"
                                           : "programs cannot run from the data folder");
}

HttpResponse ServeStatusPage(const HttpRequest& request, Metrics& metrics,
                             const Authenticator& authenticator, const Judge& judge,
                             bool needs_token) {
  if (request.path == "/health") {
    const absl::Status health = CheckHealth(authenticator, judge);
    if (health.ok()) return {200, "serving\n"};
    return {503, absl::StrCat(health.message(), "\n")};
  }
  if (request.path != "/metrics") return {404, "the pages are /metrics and /health\n"};
  const absl::Status admitted =
      authenticator.Admit(BearerToken(request.Header("authorization")), Role::kAdmin).status();
  if (needs_token && !admitted.ok()) {
    return {.status = absl::IsUnauthenticated(admitted) ? 401 : 403,
            .body = absl::StrCat(admitted.message(), "\n"),
            .headers = {{"WWW-Authenticate", "Bearer"}}};
  }
  return {200, metrics.Render(), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace juiz
