#include "services/api/http/status_pages.h"

#include "absl/strings/str_cat.h"

namespace juiz {

HttpResponse ServeStatusPage(const HttpRequest& request, Metrics& metrics,
                             const Authenticator& authenticator, const NodeHealth& node,
                             bool needs_token) {
  if (request.path == "/health") {
    const absl::Status health = node.Check();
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
