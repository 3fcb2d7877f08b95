#ifndef JUIZ_SERVICES_API_HTTP_HTTP_SERVER_H_
#define JUIZ_SERVICES_API_HTTP_HTTP_SERVER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/api/auth/exposure.h"

namespace juiz {

struct HttpRequest {
  // Empty if there is none. `name` is in lower case.
  std::string Header(const std::string& name) const;

  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;
  std::string body;
  // Whether the caller has closed the connection.
  std::function<bool()> has_hung_up;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> headers;
  // If set, the body goes on with what this gives, until it gives nothing. It may wait as a handler
  // may, and each piece is sent at once.
  std::function<std::string()> more;
};

// The fields of application/x-www-form-urlencoded text.
std::map<std::string, std::string> ParseForm(absl::string_view text);

// An HTTP/1.1 server with a thread for each connection. Headers, bodies, connections and the time
// that a caller may take are all bounded; a handler may take as long as it needs.
class HttpServer {
 public:
  struct Options {
    // HOST:PORT.
    std::string address;
    std::optional<TlsIdentity> tls;
    // Past this many, a new connection closes an idle one. There are fewer if the server lacks
    // `descriptors_for_each` for each of them.
    size_t most_connections = 32;
    size_t descriptors_for_each = 16;
    size_t most_body_bytes = 0;
    // For a request's headers, or for the next request. A body, either way, adds a second for each
    // 32 KiB.
    absl::Duration patience = absl::Seconds(15);
    // These are called from several threads at once. The first, if it is set, may answer a request
    // before its body is read.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
    std::function<HttpResponse(const HttpRequest&)> handle;
    // The status for a request that is refused because the server holds too many large ones.
    std::function<int(const HttpRequest&)> busy_status = [](const HttpRequest&) { return 503; };
  };

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(Options options);
  // Waits for the handlers that are running.
  ~HttpServer();

  // As given, but with the port that the system chose in place of 0.
  const std::string& address() const { return address_; }

 private:
  class Daemon;

  HttpServer();

  std::unique_ptr<Daemon> daemon_;
  std::string address_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_HTTP_SERVER_H_
