// The messages between the library and a helper, over a SOCK_SEQPACKET socket. They need no Abseil.
//
//   library                              helper
//   Setup                           ->
//                                   <-   Ready
//   Run, then a Transfer each file  ->
//   Kill or AskPid, at any time     ->
//                                   <-   a Transfer for each collected file, then Outcome
//
// A helper that fails sends Failure in place of any message, and exits.

#ifndef JUIZ_SERVICES_SANDBOX_PROTOCOL_H_
#define JUIZ_SERVICES_SANDBOX_PROTOCOL_H_

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "services/sandbox/types.h"

namespace juiz::protocol {

// The helper's end of the socket.
inline constexpr int kHelperSocket = 3;
// It tells the helper's parent process to kill a supervisor that no longer answers.
inline constexpr int kAbandonSignal = SIGUSR1;
inline constexpr size_t kMaxMessageBytes = 128 << 10;
inline constexpr size_t kMaxDescriptors = 64;

// In namespaces, a program sees itself as this user and group. When the server is root, the host
// sees it so too.
inline constexpr unsigned kProgramId = 65534;

// A time that never comes, yet can be added to a clock's reading. Times are in nanoseconds.
inline constexpr int64_t kForever = int64_t{1} << 56;

enum class Kind : char { kSetup, kReady, kRun, kTransfer, kKill, kAskPid, kOutcome, kFailure };

struct Setup {
  static constexpr Kind kKind = Kind::kSetup;
  void Fields(auto& visit) {
    visit(mode, max_landlock_abi, temporary_folder, cgroup_version, cgroup_folders, hidden);
  }

  SandboxMode mode = SandboxMode::kNamespaces;
  int max_landlock_abi = 0;
  // Under Landlock, the helper makes its runs' folders here.
  std::string temporary_folder;
  CgroupVersion cgroup_version = CgroupVersion::kNone;
  // The cgroups to make, one in each hierarchy. The first counts memory.
  std::vector<std::string> cgroup_folders;
  std::vector<std::string> hidden;
};

struct Ready {
  static constexpr Kind kKind = Kind::kReady;
  void Fields(auto& visit) { visit(confinement); }

  // How programs are confined, in words for the operator.
  std::string confinement;
};

struct Mount {
  void Fields(auto& visit) { visit(source, name, device, inode); }
  bool operator==(const Mount&) const = default;

  std::string source;
  // The name in its placeholder. It is empty for a mount at the source's own path.
  std::string name;
  // These tell a source from an earlier file at the same path.
  uint64_t device = 0;
  uint64_t inode = 0;
};

struct Interpreter {
  void Fields(auto& visit) { visit(argv, environment, mounts, programs_folder); }
  bool operator==(const Interpreter&) const = default;

  // It is empty if there is no interpreter.
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  std::vector<Mount> mounts;
  std::string programs_folder;
};

enum class DescriptorKind : char { kNull, kPipe, kSealedFile, kOther };

struct Limits {
  int64_t cpu_time = 0;
  int64_t wall_time = 0;
  int64_t memory_bytes = 0;
  int64_t processes = 0;
  int64_t disk_bytes = 0;
};

// Carries the descriptors that are not DescriptorKind::kNull.
struct Run {
  static constexpr Kind kKind = Kind::kRun;
  void Fields(auto& visit) {
    visit(argv, environment, descriptor_kinds, mounts, collect, limits, input_bytes, file_count,
          file_bytes, interpreter);
  }

  std::vector<std::string> argv;
  std::vector<std::string> environment;
  std::vector<DescriptorKind> descriptor_kinds;
  std::vector<Mount> mounts;
  std::vector<std::string> collect;
  Limits limits;
  // The size of the sealed files among the descriptors.
  int64_t input_bytes = 0;
  int64_t file_count = 0;
  int64_t file_bytes = 0;
  Interpreter interpreter;
};

// Carries the file's descriptor.
struct Transfer {
  static constexpr Kind kKind = Kind::kTransfer;
  void Fields(auto& visit) { visit(name, size, executable); }

  std::string name;
  int64_t size = 0;
  bool executable = false;
};

struct Outcome {
  static constexpr Kind kKind = Kind::kOutcome;
  void Fields(auto& visit) {
    visit(ending, exit_code, signal, cpu_time, wall_time, peak_memory_bytes, disk_full,
          allocation_refused, interpreter_failure);
  }

  Ending ending = Ending::kExited;
  int exit_code = 0;
  int signal = 0;
  int64_t cpu_time = 0;
  int64_t wall_time = 0;
  int64_t peak_memory_bytes = 0;
  bool disk_full = false;
  bool allocation_refused = false;
  std::string interpreter_failure;
};

struct Failure {
  static constexpr Kind kKind = Kind::kFailure;
  void Fields(auto& visit) { visit(what, error); }

  std::string what;
  int error = 0;
};

template <Kind kind>
struct Notice {
  static constexpr Kind kKind = kind;
};
using Kill = Notice<Kind::kKill>;
// Carries a socket, on which the helper sends back the program's pidfd.
using AskPid = Notice<Kind::kAskPid>;

// Encodes or decodes a message, according to whether `Codec::Bytes` writes or reads. Both ends come
// from one build, so a plain value is sent as its bytes in memory.
template <typename Codec>
struct Serializer {
  void operator()(auto&... fields) { (Field(fields), ...); }

  template <typename T>
  void Field(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      codec.Bytes(&value, sizeof value);
    } else if constexpr (requires { value.Fields(*this); }) {
      value.Fields(*this);
    } else {
      size_t size = value.size();
      Field(size);
      value.resize(size);
      if constexpr (std::is_same_v<T, std::string>) {
        codec.Bytes(value.data(), size);
      } else {
        for (auto& element : value) Field(element);
      }
    }
  }

  Codec codec;
};

template <typename Message>
std::string Encode(Message message) {
  struct Writer {
    void Bytes(const void* data, size_t size) { out.append(static_cast<const char*>(data), size); }
    std::string out;
  };
  Serializer<Writer> serializer{{std::string(1, static_cast<char>(Message::kKind))}};
  serializer(message);
  return std::move(serializer.codec.out);
}

// Replaces each placeholder in `word` with the result of `path_of` for its name.
std::string ReplacePlaceholders(std::string_view word,
                                const std::function<std::string(std::string_view)>& path_of);

// Sends one message. On failure, returns false and sets errno.
bool Send(int socket, std::string_view message, std::span<const int> descriptors = {});

// Receives messages, holding the last one and its descriptors.
class Receiver {
 public:
  explicit Receiver(int socket);
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;
  ~Receiver();

  // Waits for a message. Returns false if the other end is gone or descriptors were lost.
  bool Receive();

  Kind kind() const { return static_cast<Kind>(buffer_[0]); }

  template <typename Message>
  Message Decode() const {
    struct Reader {
      void Bytes(void* data, size_t size) {
        rest.copy(static_cast<char*>(data), size);
        rest = rest.substr(size);
      }
      std::string_view rest;
    };
    Message message;
    Serializer<Reader>{{std::string_view(buffer_.get() + 1, size_ - 1)}}(message);
    return message;
  }

  // The caller must close them. Those not taken are closed by the next Receive.
  std::vector<int> TakeDescriptors();

 private:
  void CloseDescriptors();

  int socket_;
  std::unique_ptr<char[]> buffer_;
  size_t size_ = 0;
  std::vector<int> descriptors_;
};

}  // namespace juiz::protocol

#endif  // JUIZ_SERVICES_SANDBOX_PROTOCOL_H_
