#include "services/http/http_server.h"

#include <microhttpd.h>
#include <netdb.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr unsigned kMostConnections = 32;
constexpr unsigned kIdleSeconds = 10;

MHD_Result Serve(void* handler, MHD_Connection* connection, const char* path, const char* method,
                 const char*, const char*, size_t*, void**) {
  HttpServer::Response response = {MHD_HTTP_METHOD_NOT_ALLOWED, "only GET is served\n"};
  if (const absl::string_view verb = method;
      verb == MHD_HTTP_METHOD_GET || verb == MHD_HTTP_METHOD_HEAD) {
    const char* authorization =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION);
    response = (*static_cast<HttpServer::Handler*>(handler))(
        {path, std::string(absl::NullSafeStringView(authorization))});
  }
  const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> reply(
      MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                      MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  if (reply == nullptr) return MHD_NO;
  MHD_add_response_header(reply.get(), MHD_HTTP_HEADER_CONTENT_TYPE, response.content_type.c_str());
  return MHD_queue_response(connection, response.status, reply.get());
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& address,
                                                              std::optional<TlsIdentity> tls,
                                                              Handler handler) {
  const size_t colon = address.rfind(':');
  const std::string host = address.substr(0, colon);
  const std::string bare_host(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (colon == address.npos ||
      getaddrinfo(bare_host.c_str(), address.c_str() + colon + 1, &hints, &found) != 0) {
    return absl::InvalidArgumentError(absl::StrCat(Quoted(address), " is not HOST:PORT"));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> place(found, freeaddrinfo);

  std::unique_ptr<HttpServer> server(new HttpServer);
  server->handler_ = std::move(handler);
  const std::optional<TlsIdentity>& identity = server->tls_ = std::move(tls);
  const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                         MHD_USE_ITC | (place->ai_family == AF_INET6 ? MHD_USE_IPv6 : 0) |
                         (identity ? MHD_USE_TLS : 0);
  server->daemon_ = MHD_start_daemon(
      flags, 0, nullptr, nullptr, Serve, &server->handler_, MHD_OPTION_SOCK_ADDR, place->ai_addr,
      MHD_OPTION_CONNECTION_LIMIT, kMostConnections, MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,
      identity ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END,
      identity ? identity->certificates.c_str() : "", MHD_OPTION_HTTPS_MEM_KEY,
      identity ? identity->key.c_str() : "", MHD_OPTION_END);
  if (server->daemon_ == nullptr) {
    return absl::UnavailableError(absl::StrCat("cannot listen on ", Printable(address),
                                               ": it is in use, or not this machine's"));
  }
  const unsigned chosen = MHD_get_daemon_info(server->daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
  server->address_ = address.ends_with(":0") ? absl::StrCat(host, ":", chosen) : address;
  return server;
}

HttpServer::~HttpServer() {
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

}  // namespace juiz
