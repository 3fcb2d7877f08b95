#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_CLIENT_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_CLIENT_H_

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/status/statusor.h"
#include "services/workers/curl_handle.h"

namespace juiz::domjudge {

using Json = nlohmann::json;
using Form = std::map<std::string, std::string>;

// The address is that of the API, with a slash at its end.
struct Access : PlatformAccess {
  std::string user;
};

struct Request {
  std::string method;
  // From the API's address.
  std::string path;
  Form form;
};

struct Reply {
  // Zero if no whole reply came. The body then says why.
  int status = 0;
  std::string body;
  // For a POST: if false, the server cannot have acted on it.
  bool was_sent = true;
};

// The reply's JSON, which is null if it has no body. An error is in words for the operator. It is
// UNAVAILABLE if no reply came, or if a proxy says that the server is away.
absl::StatusOr<Json> ReadReply(const Access& access, const Request& request, const Reply& reply);

// JSON on one line, with any bytes that are not UTF-8 replaced.
inline std::string LineOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

// The text of a member, whether it is a string or a number. Empty if there is none.
std::string TextIn(const Json& object, const char* name);

// One kept-alive connection to a DOMjudge server, for one thread. The arguments must outlive it.
class Client {
 public:
  Client(const Access& access, const Cancellation& cancellation);

  Reply Send(const Request& request);
  absl::StatusOr<Json> Call(const Request& request) {
    return ReadReply(access_, request, Send(request));
  }

 private:
  const Access& access_;
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
  const CurlHandle handle_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_CLIENT_H_
