#include "services/api/grpc/server.h"

#include <fcntl.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_posix.h>

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "services/api/grpc/dispatcher.h"
#include "services/api/grpc/health.h"
#include "services/api/grpc/heartbeat.h"
#include "services/api/net/listener.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz {

namespace {

constexpr Connections::Limits kRpcConnections = {.descriptors_for_each = 2,
                                                 .patience = absl::Seconds(10),
                                                 .most_anonymous_bytes = 64 * kMiB,
                                                 .most_arriving_bytes = 512 * kMiB};

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->certificates});
  return grpc::SslServerCredentials(options);
}

}  // namespace

struct RpcServer::Parts {
  Parts(const Authenticator* authenticator, absl::Status runs_code)
      : gate(authenticator, std::move(runs_code)) {}

  // Gives a new connection to gRPC.
  void Serve(Fd socket, int listening, bool is_unix, bool is_tls) {
    const std::string peer =
        is_unix ? absl::StrCat("fd:", socket.get()) : TcpPeerName(socket.get());
    if (peer.empty()) return;
    connections.Add(socket.get(), peer);
    // The peer of a Unix socket has no address, so this is the only way to tell whose a call is.
    if (is_unix && !is_tls) return grpc::AddInsecureChannelFromFd(server.get(), socket.Release());
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.listener_fd = listening;
    connection.fd = socket.Release();
    acceptor->HandleNewConnection(&connection);
  }

  CallGate gate;
  Connections connections{kRpcConnections};
  HealthService health;
  std::optional<Dispatcher> dispatcher;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  std::unique_ptr<grpc::Server> server;
  std::optional<Heartbeat> heartbeat;
  std::unique_ptr<Listener> listener;
};

RpcServer::RpcServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(Judge& judge, Library& library,
                                                            Queue& queue, const Options& options) {
  const std::string& address = options.address;
  // Debian builds Abseil with this debugging aid on, and gRPC pays for it at every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  std::unique_ptr<RpcServer> self(
      new RpcServer(std::make_unique<Parts>(options.authenticator, judge.CheckHasSlots())));
  Parts& parts = *self->parts_;
  if (!address.empty()) {
    absl::StatusOr<std::unique_ptr<Listener>> listener =
        Listener::Open(address, /*dual_stack=*/true);
    if (!listener.ok()) return absl::UnavailableError(listener.status().message());
    parts.listener = *std::move(listener);
    self->address_ = parts.listener->address();
  }
  const Services services{judge, library, parts.gate};
  RpcMethods methods = parts.health.Methods();
  methods.merge(JudgeMethods(services));
  methods.merge(ProblemMethods(services));
  methods.merge(SubmissionMethods(queue));

  grpc::ServerBuilder builder;
  builder.RegisterCallbackGenericService(
      &parts.dispatcher.emplace(services, parts.connections, std::move(methods)));
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC would inflate a message in full before it looked at its size. A Call does it instead.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // Past this much in its buffers, gRPC cancels calls at random. The limits of the connections are
  // lower, so that the caller at fault is stopped first.
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kGiB));
  // Finds callers that vanished, and lets callers look for the same.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  // A fixed window bounds what a fast sender can pile up in the transport.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kMiB);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kMiB);
  if (parts.listener != nullptr) {
    parts.acceptor = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsFor(options.tls));
  }

  parts.server = builder.BuildAndStart();
  if (parts.server == nullptr) return absl::InternalError("the gRPC library could not start");
  parts.heartbeat.emplace(*parts.server);
  if (parts.listener != nullptr) {
    parts.listener->Start(parts.connections,
                          [&parts, is_unix = address.starts_with("unix:"),
                           is_tls = options.tls.has_value()](Fd socket, int listening) {
                            parts.Serve(std::move(socket), listening, is_unix, is_tls);
                          });
  }
  return self;
}

RpcServer::~RpcServer() {
  parts_->listener.reset();
  parts_->heartbeat.reset();
  // The moment lets the last replies leave; watches of health and reflection never end by
  // themselves.
  if (parts_->server != nullptr) {
    parts_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
  }
}

void RpcServer::Adopt(Fd socket) {
  fcntl(socket.get(), F_SETFL, O_NONBLOCK);
  grpc::AddInsecureChannelFromFd(parts_->server.get(), socket.Release());
}

void RpcServer::SetHealthy(bool healthy) { parts_->health.Set(healthy); }

bool RpcServer::Drain(absl::Duration timeout) {
  parts_->health.Close();
  return parts_->gate.CloseAndWait(timeout);
}

}  // namespace juiz
