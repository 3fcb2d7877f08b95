#include "services/api/http/http_server.h"

#include <microhttpd.h>
#include <poll.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "services/api/net/listener.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz {
namespace {

// For a connection's headers, and its buffers.
constexpr size_t kConnectionBytes = 64 * kKiB;
// Of all the bodies that are being received, handled or sent. Small ones pass regardless.
constexpr int64_t kMostHeldBytes = 512 * kMiB;
// A request's body is held several times over while it is parsed and stored.
constexpr int kCopiesOfBody = 3;

absl::Duration TimeFor(size_t bytes) { return absl::Seconds(1.0 * bytes / (32 * kKiB)); }

int SocketOf(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

std::string PeerOf(MHD_Connection* connection) { return absl::StrCat(SocketOf(connection)); }

std::map<std::string, std::string> ValuesOf(MHD_Connection* connection, MHD_ValueKind kind) {
  std::map<std::string, std::string> values;
  // With sizes, since a query may hold %00.
  const MHD_KeyValueIteratorN add = [](void* to, MHD_ValueKind of, const char* key, size_t key_size,
                                       const char* value, size_t value_size) {
    std::string name(key, key_size);
    if (of == MHD_HEADER_KIND) absl::AsciiStrToLower(&name);
    (*static_cast<decltype(values)*>(to))[name] = std::string(absl::string_view(value, value_size));
    return MHD_YES;
  };
  MHD_get_connection_values_n(connection, kind, add, &values);
  return values;
}

HttpResponse Refusal(int status, absl::string_view reason) {
  return {status, absl::StrCat(R"({"error":")", reason, R"("})"), "application/json"};
}

void LogFailure(const HttpRequest& request, const std::exception& error) {
  spdlog::error("a request for {} failed: {}", Quoted(request.path), Printable(error.what()));
}

}  // namespace

std::string HttpRequest::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::map<std::string, std::string> ParseForm(absl::string_view text) {
  const auto unescape = [](absl::string_view escaped) {
    std::string bytes = absl::StrReplaceAll(escaped, {{"+", " "}});
    bytes.resize(MHD_http_unescape(bytes.data()));
    return bytes;
  };
  std::map<std::string, std::string> fields;
  for (const absl::string_view field : absl::StrSplit(text, '&', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> pair =
        absl::StrSplit(field, absl::MaxSplits('=', 1));
    fields[unescape(pair.first)] = unescape(pair.second);
  }
  return fields;
}

// What libmicrohttpd calls.
class HttpServer::Daemon {
 public:
  explicit Daemon(Options options)
      : options_(std::move(options)),
        connections_({.descriptors_for_each = options_.descriptors_for_each,
                      .most = options_.most_connections,
                      .patience = options_.patience}) {}

  ~Daemon() {
    if (daemon_ == nullptr) return;
    // Stopping closes the connections, so the last replies get a moment to leave.
    for (int i = 0; i < 100 && exchanges_ > 0; ++i) absl::SleepFor(absl::Milliseconds(10));
    listener_.reset();
    MHD_stop_daemon(daemon_);
  }

  // Gives the address.
  absl::StatusOr<std::string> Listen() {
    JUIZ_ASSIGN_OR_RETURN(listener_, Listener::Open(options_.address));
    const std::optional<TlsIdentity>& tls = options_.tls;
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | MHD_USE_NO_LISTEN_SOCKET | (tls ? MHD_USE_TLS : 0);
    // The library also counts the connections that were shut down and that it has yet to close.
    const auto most_threads = static_cast<unsigned>(2 * options_.most_connections + 64);
    daemon_ = MHD_start_daemon(
        flags, 0, nullptr, nullptr, OnRequest, this, MHD_OPTION_CONNECTION_LIMIT, most_threads,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, kConnectionBytes, MHD_OPTION_NOTIFY_COMPLETED,
        OnCompleted, this, tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END,
        tls ? tls->certificates.c_str() : "", MHD_OPTION_HTTPS_MEM_KEY, tls ? tls->key.c_str() : "",
        MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1", MHD_OPTION_END);
    if (daemon_ == nullptr) return absl::InternalError("the HTTP library could not start");
    listener_->Start(connections_, [this](Fd socket, int) {
      sockaddr_storage storage{};
      auto* peer = reinterpret_cast<sockaddr*>(&storage);
      socklen_t size = sizeof storage;
      if (getpeername(socket.get(), peer, &size) != 0) return;
      connections_.Add(socket.get(), absl::StrCat(socket.get()));
      MHD_add_connection(daemon_, socket.Release(), peer, size);
    });
    return listener_->address();
  }

 private:
  struct Exchange {
    HttpRequest request;
    // Once it is set, the rest of the body is passed over.
    std::optional<HttpResponse> refusal;
    size_t received = 0;
    int64_t held = 0;
  };

  // A body that is sent piece by piece.
  struct Stream {
    Daemon& daemon;
    Exchange& exchange;
    std::string peer;
    std::function<std::string()> more;
    std::string piece;
    size_t sent = 0;
  };

  static void OnCompleted(void* self, MHD_Connection* connection, void** state,
                          MHD_RequestTerminationCode) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    const std::unique_ptr<Exchange> exchange(
        static_cast<Exchange*>(std::exchange(*state, nullptr)));
    if (exchange == nullptr) return;
    daemon.held_bytes_ -= exchange->held;
    daemon.connections_.SetDeadline(PeerOf(connection), daemon.options_.patience);
    --daemon.exchanges_;
  }

  // It is called for the headers, for each piece of the body, and at the end.
  static MHD_Result OnRequest(void* self, MHD_Connection* connection, const char* path,
                              const char* method, const char*, const char* piece, size_t* size,
                              void** state) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    auto* exchange = static_cast<Exchange*>(*state);
    if (exchange == nullptr) {
      ++daemon.exchanges_;
      *state = exchange = new Exchange{{method, path, ValuesOf(connection, MHD_GET_ARGUMENT_KIND),
                                        ValuesOf(connection, MHD_HEADER_KIND)}};
      return daemon.Begin(connection, *exchange);
    }
    if (*size > 0) return daemon.Receive(connection, *exchange, {piece, std::exchange(*size, 0)});
    const std::shared_ptr<void> busy = daemon.connections_.MarkBusy(PeerOf(connection));
    return daemon.Send(connection, *exchange,
                       exchange->refusal ? *exchange->refusal : daemon.Handle(*exchange));
  }

  static ssize_t OnRoomToSend(void* state, uint64_t, char* buffer, size_t room) {
    Stream& stream = *static_cast<Stream*>(state);
    if (stream.sent == stream.piece.size() && !stream.daemon.Refill(stream))
      return MHD_CONTENT_READER_END_WITH_ERROR;
    if (stream.piece.empty()) return MHD_CONTENT_READER_END_OF_STREAM;
    const size_t size = stream.piece.copy(buffer, room, stream.sent);
    stream.sent += size;
    return static_cast<ssize_t>(size);
  }

  bool Refill(Stream& stream) {
    const std::shared_ptr<void> busy = connections_.MarkBusy(stream.peer);
    try {
      stream.piece = stream.more();
    } catch (const std::exception& error) {
      LogFailure(stream.exchange.request, error);
      return false;
    }
    stream.sent = 0;
    Hold(stream.exchange, stream.piece.size());
    connections_.SetDeadline(stream.peer, options_.patience + TimeFor(stream.piece.size()));
    return true;
  }

  HttpResponse Handle(Exchange& exchange) {
    HttpResponse response;
    try {
      response = options_.handle(exchange.request);
    } catch (const std::exception& error) {
      // It must not unwind through the library.
      LogFailure(exchange.request, error);
      return Refusal(MHD_HTTP_INTERNAL_SERVER_ERROR, "the server failed; its log says why");
    }
    // Only a read can be refused this late: another reply may hold a token.
    if (held_bytes_ > kMostHeldBytes && response.body.size() > kConnectionBytes &&
        exchange.request.method == "GET")
      return TooBusy(exchange.request);
    Hold(exchange, response.body.size());
    return response;
  }

  void Hold(Exchange& exchange, size_t bytes) {
    exchange.held += static_cast<int64_t>(bytes);
    held_bytes_ += static_cast<int64_t>(bytes);
  }

  HttpResponse TooBusy(const HttpRequest& request) const {
    return Refusal(options_.busy_status(request),
                   "too many large requests at once; try again shortly");
  }

  HttpResponse TooLarge() const {
    return Refusal(MHD_HTTP_CONTENT_TOO_LARGE,
                   "a request may have at most " + FormatBytes(options_.most_body_bytes));
  }

  // A refusal waits for the body if that is of a sensible size, since a caller that is still
  // sending would see only a broken connection.
  MHD_Result Begin(MHD_Connection* connection, Exchange& exchange) {
    exchange.request.has_hung_up = [socket = SocketOf(connection)] {
      pollfd state{socket, POLLRDHUP, 0};
      return poll(&state, 1, 0) == 1;
    };
    size_t stated = 0;
    if (absl::SimpleAtoi(exchange.request.Header("content-length"), &stated) &&
        stated > options_.most_body_bytes) {
      exchange.refusal = TooLarge();
    } else if (options_.screen) {
      exchange.refusal = options_.screen(exchange.request);
    }
    if (!exchange.refusal) connections_.Authenticate(PeerOf(connection), "");
    connections_.SetDeadline(PeerOf(connection), options_.patience);
    const bool at_once =
        stated > 4 * options_.most_body_bytes || !exchange.request.Header("expect").empty();
    return exchange.refusal && at_once ? Send(connection, exchange, *exchange.refusal) : MHD_YES;
  }

  MHD_Result Receive(MHD_Connection* connection, Exchange& exchange, absl::string_view piece) {
    exchange.received += piece.size();
    if (exchange.received > 4 * options_.most_body_bytes) return MHD_NO;
    if (exchange.refusal) return MHD_YES;
    if (exchange.received > options_.most_body_bytes) {
      exchange.refusal = TooLarge();
    } else if (held_bytes_ > kMostHeldBytes && exchange.received > kConnectionBytes) {
      exchange.refusal = TooBusy(exchange.request);
    } else {
      Hold(exchange, kCopiesOfBody * piece.size());
      absl::StrAppend(&exchange.request.body, piece);
      connections_.ExtendDeadline(PeerOf(connection), TimeFor(piece.size()));
      return MHD_YES;
    }
    // The requests that go on can use the room.
    std::string().swap(exchange.request.body);
    held_bytes_ -= std::exchange(exchange.held, 0);
    return MHD_YES;
  }

  MHD_Response* StartStream(MHD_Connection* connection, Exchange& exchange,
                            HttpResponse& response) {
    auto stream = std::make_unique<Stream>(Stream{
        *this, exchange, PeerOf(connection), std::move(response.more), std::move(response.body)});
    MHD_Response* reply = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, kConnectionBytes / 2, OnRoomToSend, stream.get(),
        [](void* state) { delete static_cast<Stream*>(state); });
    if (reply != nullptr) std::ignore = stream.release();
    return reply;
  }

  MHD_Result Send(MHD_Connection* connection, Exchange& exchange, HttpResponse response) {
    connections_.SetDeadline(PeerOf(connection), options_.patience + TimeFor(response.body.size()));
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> reply(
        response.more ? StartStream(connection, exchange, response)
                      : MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                        MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    if (reply == nullptr) return MHD_NO;
    response.headers.insert(
        {{"Content-Type", response.content_type}, {"X-Content-Type-Options", "nosniff"}});
    for (const auto& [name, value] : response.headers)
      MHD_add_response_header(reply.get(), name.c_str(), value.c_str());
    return MHD_queue_response(connection, response.status, reply.get());
  }

  const Options options_;
  Connections connections_;
  std::atomic<int64_t> held_bytes_ = 0;
  std::atomic<int> exchanges_ = 0;
  MHD_Daemon* daemon_ = nullptr;
  std::unique_ptr<Listener> listener_;
};

HttpServer::HttpServer() = default;
HttpServer::~HttpServer() = default;

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(Options options) {
  if (options.address.starts_with("unix:")) {
    return absl::InvalidArgumentError(Quoted(options.address) +
                                      " is not HOST:PORT; give one such as 127.0.0.1:2358");
  }
  std::unique_ptr<HttpServer> server(new HttpServer);
  server->daemon_ = std::make_unique<Daemon>(std::move(options));
  JUIZ_ASSIGN_OR_RETURN(server->address_, server->daemon_->Listen());
  return server;
}

}  // namespace juiz
