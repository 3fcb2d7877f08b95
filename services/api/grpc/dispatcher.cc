#include "services/api/grpc/dispatcher.h"

#include <netdb.h>
#include <sys/socket.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/api/grpc/grpc_status.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// A health check holds only the name of a service.
constexpr int64_t kMostOpenRequestBytes = 4 * kKiB;

class RefusedCall final : public grpc::ServerGenericBidiReactor {
 public:
  explicit RefusedCall(const grpc::Status& status) { Finish(status); }

 private:
  void OnDone() override { delete this; }
};

// Leaves out what may be written in several ways: a zone, and the prefix that maps IPv4 into IPv6.
std::string PeerName(absl::string_view host, absl::string_view port) {
  return absl::StrCat(absl::StripPrefix(host.substr(0, host.find('%')), "::ffff:"), " ", port);
}

// gRPC gives a URI, such as ipv4:127.0.0.1:4000, ipv6:%5B::1%5D:4000, fd:7 or unix:.
std::string PeerNameOf(const grpc::CallbackServerContext& context) {
  std::string uri = context.peer();
  if (uri.starts_with("unix")) return std::string(Connections::kAnyUnixPeer);
  if (!uri.starts_with("ipv")) return uri;
  if (uri.starts_with("ipv6"))
    absl::StrReplaceAll({{"%5B", ""}, {"%5D", ""}, {"[", ""}, {"]", ""}}, &uri);
  const absl::string_view place = absl::string_view(uri).substr(uri.find(':') + 1);
  const size_t colon = place.rfind(':');
  return PeerName(place.substr(0, colon), place.substr(colon + 1));
}

}  // namespace

std::string TcpPeerName(int socket) {
  sockaddr_storage storage{};
  auto* place = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  char host[NI_MAXHOST];
  char port[NI_MAXSERV];
  if (getpeername(socket, place, &size) != 0 ||
      getnameinfo(place, size, host, sizeof host, port, sizeof port,
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return "";
  }
  return PeerName(host, port);
}

grpc::ServerGenericBidiReactor* Dispatcher::CreateReactor(
    grpc::GenericCallbackServerContext* context) {
  const absl::StatusOr<Call*> call = Begin(*context);
  if (call.ok()) return *call;
  return new RefusedCall(ToGrpc(call.status(), *context));
}

absl::StatusOr<Call*> Dispatcher::Begin(grpc::GenericCallbackServerContext& context) {
  const std::string peer = PeerNameOf(context);
  const auto known = methods_.find(context.method());
  const bool is_open = known != methods_.end() && known->second.access == Access::kAnybody;
  Arrival arrival{
      .context = context, .gate = services_.gate, .connections = connections_, .peer = peer};
  if (is_open) arrival.most_message_bytes = kMostOpenRequestBytes;

  absl::StatusOr<Caller> caller = services_.gate.Identify(context, Role::kSubmitter);
  if (!caller.ok() && !is_open) {
    connections_.NoteRefusal(peer);
    return caller.status();
  }
  if (!caller.ok()) {
    arrival.permit = connections_.BeginAnonymousCall(peer);
    return Call::Begin(known->second.make_call(std::move(arrival)));
  }
  connections_.Authenticate(peer, caller->name);
  arrival.caller = *std::move(caller);

  // Only an admin may learn which other methods there are by trying them.
  if (known == methods_.end() && !arrival.caller.is_admin())
    JUIZ_RETURN_IF_ERROR(services_.gate.Identify(context, Role::kAdmin).status());
  const RpcMethod method =
      known != methods_.end() ? known->second : PluginMethod(services_, context.method());
  JUIZ_ASSIGN_OR_RETURN(arrival.permit,
                        services_.gate.Admit(context, arrival.caller, method.access));
  arrival.is_work = method.is_work;
  arrival.waits_for_memory = method.access == Access::kSubmit || method.access == Access::kUpload;
  if (method.access == Access::kSubmitter || method.access == Access::kWatch)
    arrival.most_message_bytes = RequestMemory::kSmallBytes;
  return Call::Begin(method.make_call(std::move(arrival)));
}

}  // namespace juiz
