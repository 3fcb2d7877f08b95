#ifndef JUIZ_SERVICES_API_HTTP_STATUS_PAGES_H_
#define JUIZ_SERVICES_API_HTTP_STATUS_PAGES_H_

#include "services/api/auth/authenticator.h"
#include "services/api/http/health.h"
#include "services/api/http/http_server.h"
#include "services/api/http/metrics.h"

namespace juiz {

// /metrics and /health. With `needs_token`, the metrics are for admins.
HttpResponse ServeStatusPage(const HttpRequest& request, Metrics& metrics,
                             const Authenticator& authenticator, const NodeHealth& node,
                             bool needs_token);

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_STATUS_PAGES_H_
