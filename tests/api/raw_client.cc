#include "tests/api/raw_client.h"

#include <arpa/inet.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/sync_stream.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

std::string BigEndian(uint32_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

std::string Varint(uint64_t number) {
  std::string bytes;
  for (; number >= 128; number >>= 7) bytes += static_cast<char>(number | 128);
  return bytes + static_cast<char>(number);
}

}  // namespace

CappedServer::CappedServer(const Options& options) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // The test's own sockets may be more than the usual soft limit.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  if (options.tokens) {
    admin = contest_.NewToken("jury", "admin");
    submitter = contest_.NewToken("team", "submitter");
  }
  const std::string listen =
      options.listen == "unix" ? "unix:" + (folder() / "socket").native() : options.listen;
  std::vector<std::string> flags = {
      "--data", contest_.DataOf(0), "--listen",    listen,      "--slots",
      "1",      "--http",           "127.0.0.1:0", "--metrics", "127.0.0.1:0"};
  if (options.tls) {
    RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                "-nodes", "-subj", "/CN=judge", "-addext", "subjectAltName=DNS:judge", "-keyout",
                folder() / "key", "-out", folder() / "certificate"});
    certificate_ = Must(ReadFile(folder() / "certificate"));
    flags.insert(flags.end(),
                 {"--tls-cert", folder() / "certificate", "--tls-key", folder() / "key"});
  }
  server_.emplace(
      flags, std::vector<std::string>{"prlimit", absl::StrCat("--nofile=", options.descriptors)});
  cap_.emplace(server_->pid(),
               OuterCap::Limits{.resident_bytes = (kMemoryScale > 1 ? 5 : 2) * kGiB});
}

std::shared_ptr<grpc::Channel> CappedServer::Connect() const {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);
  // The resolver that gRPC uses for a name leaks a few bytes, which a sanitizer would report.
  const std::string target = absl::StrReplaceAll(address(), {{"localhost", "127.0.0.1"}});
  if (certificate_.empty())
    return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
  arguments.SetSslTargetNameOverride("judge");
  return grpc::CreateCustomChannel(target, grpc::SslCredentials({certificate_}), arguments);
}

absl::StatusOr<std::string> CallWithBytes(const std::shared_ptr<grpc::Channel>& channel,
                                          const std::string& path, const std::string& token,
                                          const std::vector<std::string>& messages,
                                          grpc_compression_algorithm compression) {
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Minutes(2)));
  context.set_compression_algorithm(compression);
  if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
  const std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
  for (const std::string& message : messages) {
    const grpc::Slice bytes(message);
    stream->Write(grpc::ByteBuffer(&bytes, 1));
  }
  stream->WritesDone();
  grpc::Slice last;
  for (grpc::ByteBuffer response; stream->Read(&response);) (void)response.DumpToSingleSlice(&last);
  const grpc::Status status = stream->Finish();
  if (status.ok()) return std::string(last.begin(), last.end());
  return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
}

Fd Dial(const std::string& address) {
  const bool is_unix = address.starts_with("unix:");
  const std::string last = address.substr(address.find(':') + 1);
  Fd dialed(socket(is_unix ? AF_UNIX : AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un file{.sun_family = AF_UNIX};
  last.copy(file.sun_path, sizeof file.sun_path - 1);
  const sockaddr_in port{AF_INET, htons(is_unix ? 0 : std::stoi(last)), {htonl(INADDR_LOOPBACK)}};
  if ((is_unix ? connect(dialed.get(), reinterpret_cast<const sockaddr*>(&file), sizeof file)
               : connect(dialed.get(), reinterpret_cast<const sockaddr*>(&port), sizeof port)) != 0)
    throw std::runtime_error("cannot connect to " + address);
  return dialed;
}

bool SendBytes(const Fd& socket, absl::string_view bytes) {
  return send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool HasEnded(const Fd& socket, std::string* received) {
  char buffer[4096];
  while (true) {
    const ssize_t size = recv(socket.get(), buffer, sizeof buffer, MSG_DONTWAIT);
    if (size <= 0) return size == 0 || errno != EAGAIN;
    if (received != nullptr) received->append(buffer, size);
  }
}

std::string Http2Frame(int type, int flags, uint32_t stream, absl::string_view payload) {
  return absl::StrCat(BigEndian(payload.size(), 3), BigEndian(type, 1), BigEndian(flags, 1),
                      BigEndian(stream, 4), payload);
}

std::string Http2Preface() {
  return "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + Http2Frame(4, 0, 0, "") + Http2Frame(4, 1, 0, "");
}

std::string Http2Headers(const std::string& path, const std::string& token) {
  std::vector<std::pair<std::string, std::string>> headers = {
      {":method", "POST"},     {":scheme", "http"}, {":path", path},
      {":authority", "judge"}, {"te", "trailers"},  {"content-type", "application/grpc"}};
  if (!token.empty()) headers.emplace_back("authorization", "Bearer " + token);
  std::string block;
  for (const auto& [name, value] : headers) {
    absl::StrAppend(&block, BigEndian(name.size(), 2), name, BigEndian(value.size(), 1), value);
  }
  return Http2Frame(1, 4, 1, block);
}

std::string MessagePrefix(uint32_t size) { return BigEndian(0, 1) + BigEndian(size, 4); }

std::string Repeated(absl::string_view piece, int64_t times) {
  std::string bytes(piece);
  while (bytes.size() < piece.size() * times) bytes += bytes;
  bytes.resize(piece.size() * times);
  return bytes;
}

std::string WireField(int number, absl::string_view bytes) {
  return absl::StrCat(Varint(number * 8 + 2), Varint(bytes.size()), bytes);
}

}  // namespace juiz
