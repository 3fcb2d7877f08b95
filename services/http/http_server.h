#ifndef JUIZ_SERVICES_HTTP_HTTP_SERVER_H_
#define JUIZ_SERVICES_HTTP_HTTP_SERVER_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/auth/exposure.h"

struct MHD_Daemon;

namespace juiz {

// A small HTTP server for pages that are read with GET. Connections, headers and idle time are
// bounded, and a request with a body is refused.
class HttpServer {
 public:
  struct Request {
    std::string path;
    std::string authorization;
  };
  struct Response {
    int status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
  };
  // Called from several threads at once. It may wait.
  using Handler = std::function<Response(const Request&)>;

  // `address` is HOST:PORT.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const std::string& address,
                                                           std::optional<TlsIdentity> tls,
                                                           Handler handler);
  ~HttpServer();

  // As given, but with the port that the system chose in place of 0.
  const std::string& address() const { return address_; }

 private:
  HttpServer() = default;

  Handler handler_;
  std::optional<TlsIdentity> tls_;
  std::string address_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_HTTP_HTTP_SERVER_H_
