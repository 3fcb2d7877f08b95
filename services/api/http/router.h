// What every HTTP API shares: one port, with its routing, tokens, CORS and limits on JSON.

#ifndef JUIZ_SERVICES_API_HTTP_ROUTER_H_
#define JUIZ_SERVICES_API_HTTP_ROUTER_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "services/api/auth/authenticator.h"
#include "services/api/http/json.h"
#include "services/api/http/waiting_room.h"

namespace juiz {

// A request that has matched a route, from a caller who may use it.
struct HttpCall {
  std::string Parameter(const char* name) const { return TextOf(FieldOf(parameters, name)); }
  bool IsTrue(const char* name) const { return FieldOf(parameters, name) == "true"; }

  const HttpRequest& http;
  Caller caller;
  // The fields of the body and of the query. Where both have one, the query's is kept.
  Json parameters;
  // The end of a path such as /languages/54.
  std::string subject;
  // A handler must enter it before it waits for a verdict.
  WaitingRoom& waiting_room;
};

struct HttpRoute {
  // A route for GET also takes HEAD.
  std::string method;
  // A path that ends in a slash takes a subject.
  std::string path;
  // It is called on the connection's own thread, and may wait.
  std::function<HttpResponse(const HttpCall&)> handle;
  Role role = Role::kSubmitter;
};

struct HttpApi {
  // The log calls it this.
  std::string name;
  // The first route that matches is taken.
  std::vector<HttpRoute> routes;
  // Finds the token for a role. Every route needs a submitter's, and an admin's route needs both.
  std::function<std::string(const HttpRequest&, Role)> find_token;
  // Any of its paths may end with this, to no effect.
  std::string optional_suffix;
  // The status that makes its clients try again, for a large request that finds no room.
  int busy_status = 503;
  // The answer to a caller with no good token.
  HttpResponse refusal = {.status = 401};
};

// A Router serves any number of APIs on one port.
class Router {
 public:
  // `sites` are the web origins whose pages may call; "*" is any. `authenticator` must outlive it.
  Router(const Authenticator& authenticator, std::vector<std::string> sites,
         std::vector<HttpApi> apis)
      : authenticator_(authenticator), sites_(std::move(sites)), apis_(std::move(apis)) {}

  absl::Status Listen(const std::string& address, const std::optional<TlsIdentity>& tls);
  // It must be listening.
  const std::string& address() const { return server_->address(); }
  // Lets no more requests wait for verdicts, and says whether those that wait have ended within
  // `timeout`. If they have not, close the queue before destroying the router, which waits for
  // them.
  bool Drain(absl::Duration timeout) { return waiting_room_.CloseAndWait(timeout); }

 private:
  struct Match;

  // Gives the answer if it can be known before the body is read.
  std::optional<HttpResponse> Screen(const HttpRequest& request) const;
  Match Find(const HttpRequest& request) const;
  absl::StatusOr<Caller> Admit(const HttpApi& api, const HttpRequest& request, Role role) const;
  HttpResponse Dispatch(const HttpRequest& request);

  const Authenticator& authenticator_;
  const std::vector<std::string> sites_;
  const std::vector<HttpApi> apis_;
  WaitingRoom waiting_room_;
  std::unique_ptr<HttpServer>
      server_;  // It is last, so that its handlers end before what they use.
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_ROUTER_H_
