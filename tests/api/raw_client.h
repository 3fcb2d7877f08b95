// Clients that send whatever a test wants to, and a server to try them on. Any failure throws.

#ifndef JUIZ_TESTS_API_RAW_CLIENT_H_
#define JUIZ_TESTS_API_RAW_CLIENT_H_

#include <grpc/compression.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/base/config.h"
#include "absl/status/statusor.h"
#include "services/base/fd.h"
#include "tests/support/contest.h"
#include "tests/support/outer_cap.h"

namespace grpc {
class Channel;
}

namespace juiz {

inline constexpr char kCreatePath[] = "/juiz.v1.SubmissionService/CreateSubmission";
inline constexpr char kListPath[] = "/juiz.v1.ProblemService/ListProblems";
inline constexpr char kCheckPath[] = "/grpc.health.v1.Health/Check";
inline constexpr char kWatchHealthPath[] = "/grpc.health.v1.Health/Watch";
inline constexpr char kReflectionPath[] =
    "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";

// A sanitizer takes several times the memory that the server does.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
inline constexpr int kMemoryScale = 10;
#else
inline constexpr int kMemoryScale = 1;
#endif

// A C program that keeps a watch of its submission open for a while.
inline constexpr char kSleeper[] = "#include <unistd.h>\nint main() { sleep(8); }";

// A server under an outer cap, with the built-in problems, the HTTP API and metrics.
class CappedServer {
 public:
  struct Options {
    bool tokens = true;
    bool tls = false;
    // "unix" stands for a Unix socket.
    std::string listen = "127.0.0.1:0";
    int descriptors = 4096;
  };

  explicit CappedServer(const Options& options);

  TestServer& process() { return *server_; }
  const std::string& address() const { return server_->address(); }
  std::filesystem::path folder() const { return contest_.folder(); }
  // A channel with a connection of its own.
  std::shared_ptr<grpc::Channel> Connect() const;
  int64_t PeakMemory() const { return MemoryOf(server_->pid(), "VmHWM"); }

  // Both are empty on a server with no tokens.
  std::string admin;
  std::string submitter;

 private:
  Contest contest_{/*on_postgres=*/false};
  std::string certificate_;
  std::optional<TestServer> server_;
  std::optional<OuterCap> cap_;
};

// Sends `messages` to any method, and gives the last response.
absl::StatusOr<std::string> CallWithBytes(const std::shared_ptr<grpc::Channel>& channel,
                                          const std::string& path, const std::string& token,
                                          const std::vector<std::string>& messages = {""},
                                          grpc_compression_algorithm compression = {});

// `address` is 127.0.0.1:PORT or unix:PATH.
Fd Dial(const std::string& address);
// False if the server has closed the connection.
bool SendBytes(const Fd& socket, absl::string_view bytes);
// Adds what has come to `received`, without waiting, and says whether the connection has ended.
bool HasEnded(const Fd& socket, std::string* received = nullptr);

// What an HTTP/2 client sends.
std::string Http2Preface();
std::string Http2Frame(int type, int flags, uint32_t stream, absl::string_view payload);
std::string Http2Headers(const std::string& path, const std::string& token = "");
// The five bytes before a gRPC message.
std::string MessagePrefix(uint32_t size);

std::string Repeated(absl::string_view piece, int64_t times);
// A field of protobuf's wire format that has a length.
std::string WireField(int number, absl::string_view bytes);

}  // namespace juiz

#endif  // JUIZ_TESTS_API_RAW_CLIENT_H_
