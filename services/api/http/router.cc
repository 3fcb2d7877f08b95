#include "services/api/http/router.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr int kDeepestJson = 8;
constexpr int kMostJsonValues = 10'000;

// Gives nothing for a body that is too complex, or is neither a form nor a JSON object.
std::optional<Json> ParametersOf(const HttpRequest& request) {
  Json parameters = Json::object();
  const absl::string_view body =
      absl::StripLeadingAsciiWhitespace(absl::StripPrefix(request.body, kByteOrderMark));
  // By default curl labels every body as a form, even JSON.
  if (absl::StartsWithIgnoreCase(request.Header("content-type"),
                                 "application/x-www-form-urlencoded") &&
      !absl::StartsWith(body, "{")) {
    if (std::ranges::count(body, '&') > kMostJsonValues) return std::nullopt;
    for (auto& [name, value] : ParseForm(body)) parameters[name] = std::move(value);
  } else if (!body.empty()) {
    int values = 0;
    const auto bound = [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kDeepestJson || ++values > kMostJsonValues)
        throw std::length_error("too much JSON");
      return true;
    };
    try {
      parameters = Json::parse(body.begin(), body.end(), bound);
    } catch (const std::exception&) {
      return std::nullopt;
    }
    if (!parameters.is_object()) return std::nullopt;
  }
  for (const auto& [name, value] : request.query) parameters[name] = value;
  return parameters;
}

HttpResponse WithCorsHeaders(const HttpRequest& request, HttpResponse response) {
  response.headers["Vary"] = "Origin";
  if (request.headers.contains("origin"))
    response.headers["Access-Control-Allow-Origin"] = request.Header("origin");
  return response;
}

}  // namespace

struct Router::Match {
  const HttpApi* api = nullptr;
  const HttpRoute* route = nullptr;
  std::string subject;
};

absl::Status Router::Listen(const std::string& address, const std::optional<TlsIdentity>& tls) {
  const auto handle = [this](const HttpRequest& request) {
    return WithCorsHeaders(request, Dispatch(request));
  };
  const auto busy_status = [this](const HttpRequest& request) {
    const HttpApi* const api = Find(request).api;
    return api == nullptr ? 503 : api->busy_status;
  };
  JUIZ_ASSIGN_OR_RETURN(server_,
                        HttpServer::Start({.address = address,
                                           .tls = tls,
                                           .most_connections = 2 * WaitingRoom::kCapacity,
                                           .descriptors_for_each = 4,
                                           .most_body_bytes = kMaxMessageBytes,
                                           .screen = std::bind_front(&Router::Screen, this),
                                           .handle = handle,
                                           .busy_status = busy_status}));
  for (const HttpApi& api : apis_)
    spdlog::info("{} on {} over {}", api.name, server_->address(), tls ? "HTTPS" : "HTTP");
  return absl::OkStatus();
}

std::optional<HttpResponse> Router::Screen(const HttpRequest& request) const {
  const std::string site = request.Header("origin");
  if (!site.empty() && std::ranges::count(sites_, site) + std::ranges::count(sites_, "*") == 0) {
    return Error(403, "the operator has not allowed pages of this origin to call the server");
  }
  if (request.method == "OPTIONS") {
    const std::string asked = request.Header("access-control-request-headers");
    return WithCorsHeaders(request,
                           {.headers = {{"Access-Control-Allow-Methods", "GET, POST, PUT, DELETE"},
                                        {"Access-Control-Allow-Headers", asked},
                                        {"Access-Control-Max-Age", "600"}}});
  }
  // Load balancers ask for the root.
  if (request.path == "/" && (request.method == "GET" || request.method == "HEAD"))
    return HttpResponse();
  // A path that no API has gets 404 only if some API would admit the caller.
  const HttpApi* const matched = Find(request).api;
  for (const HttpApi& api : apis_) {
    if (matched != nullptr && matched != &api) continue;
    if (Admit(api, request, Role::kSubmitter).ok()) return std::nullopt;
  }
  return WithCorsHeaders(request, matched != nullptr ? matched->refusal : HttpApi().refusal);
}

Router::Match Router::Find(const HttpRequest& request) const {
  // A client whose base URL ends in a slash sends that slash twice.
  std::string squeezed;
  for (const absl::string_view part : absl::StrSplit(request.path, '/', absl::SkipEmpty()))
    absl::StrAppend(&squeezed, "/", part);
  for (const HttpApi& api : apis_) {
    const absl::string_view path = absl::StripSuffix(squeezed, api.optional_suffix);
    for (const HttpRoute& route : api.routes) {
      if (route.method != (request.method == "HEAD" ? "GET" : request.method)) continue;
      if (route.path.ends_with('/') ? absl::StartsWith(path, route.path) : path == route.path)
        return {&api, &route, std::string(path.substr(route.path.size()))};
    }
  }
  return {};
}

absl::StatusOr<Caller> Router::Admit(const HttpApi& api, const HttpRequest& request,
                                     Role role) const {
  return authenticator_.Admit(api.find_token(request, role), role);
}

HttpResponse Router::Dispatch(const HttpRequest& request) {
  const auto [api, route, subject] = Find(request);
  if (route == nullptr) return NotFound();
  absl::StatusOr<Caller> caller = Admit(*api, request, Role::kSubmitter);
  if (!caller.ok()) return api->refusal;
  if (route->role == Role::kAdmin) {
    // On a server with no tokens these routes are closed, and a proxy in front may count on that.
    caller = Admit(*api, request, Role::kAdmin);
    if (!caller.ok() || !authenticator_.asks_for_tokens()) return {.status = 403};
  }
  std::optional<Json> parameters = ParametersOf(request);
  if (!parameters) return Error(400, "the body must be a JSON object in UTF-8, or a form");
  return route->handle(
      {request, *std::move(caller), *std::move(parameters), subject, waiting_room_});
}

}  // namespace juiz
