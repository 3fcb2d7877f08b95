// The plugin host: loads one library and calls its hooks for the server, as protocol.h describes.
// The server never loads a plugin itself: it must outlive one that crashes, and protobuf aborts a
// process that loads two versions of a message.

#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <string>
#include <string_view>
#include <thread>

#include "plugins/sdk/abi.h"
#include "services/runner/plugin/protocol.h"

namespace juiz::host_protocol {
namespace {

constexpr int64_t kMicrosecond = 1000;
constexpr size_t kMaxExplanation = 1000;

int64_t Now(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

void Receive(void* buffer, size_t size) {
  for (char* next = static_cast<char*>(buffer); size > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(kSocketFd, next, size));
    if (count <= 0) _exit(0);
    next += count;
    size -= count;
  }
}

// The records on their way to the server.
class Replies : public JuizReply {
 public:
  Replies() : JuizReply{sizeof(JuizReply), Write, Explain} {}

  void Add(Kind kind, std::string_view bytes = {}, int64_t cpu_nanoseconds = 0) {
    const Record record{kind, static_cast<uint32_t>(bytes.size()), cpu_nanoseconds};
    pending_.append(reinterpret_cast<const char*>(&record), sizeof record).append(bytes);
  }

  void Refuse(const std::string& reason) { Add(Kind::kFailed, '\0' + reason); }

  // Closes the answer that a hook has been writing.
  void Answer(int status, int64_t cpu_nanoseconds) {
    const Kind kind = status == JUIZ_OK              ? Kind::kDone
                      : status == JUIZ_INVALID       ? Kind::kInvalid
                      : status == JUIZ_OUT_OF_MEMORY ? Kind::kOutOfMemory
                                                     : Kind::kFailed;
    Add(kind, kind == Kind::kDone ? result_ : explanation_, cpu_nanoseconds);
    result_.clear();
    explanation_.clear();
  }

  bool full() const { return flushed_ || pending_.size() >= kFlushBytes; }

  void End() {
    Add(Kind::kEnd);
    Flush();
    flushed_ = false;
  }

 private:
  // A large result leaves in parts: it must not count as the plugin's memory, and the server can
  // stop it at the output limit.
  static void Write(JuizReply* reply, JuizBytes bytes) {
    auto& self = *static_cast<Replies*>(reply);
    for (std::string_view rest(bytes.data, bytes.size); !rest.empty();) {
      const std::string_view part = rest.substr(0, kFlushBytes - self.result_.size());
      rest.remove_prefix(part.size());
      if (self.result_.append(part).size() < kFlushBytes) break;
      self.Add(Kind::kPart, self.result_);
      self.result_.clear();
      self.Flush();
    }
  }

  static void Explain(JuizReply* reply, const char* field, const char* reason) {
    const auto bounded = [](const char* text) {
      return text == nullptr ? "" : std::string(text, strnlen(text, kMaxExplanation));
    };
    static_cast<Replies*>(reply)->explanation_ = bounded(field) + '\0' + bounded(reason);
  }

  void Flush() {
    for (std::string_view rest = pending_; !rest.empty();) {
      const ssize_t count = TEMP_FAILURE_RETRY(::write(kSocketFd, rest.data(), rest.size()));
      if (count < 0) _exit(0);
      rest.remove_prefix(count);
    }
    pending_.clear();
    flushed_ = true;
  }

  std::string pending_;
  std::string result_;
  std::string explanation_;
  bool flushed_ = false;
};

// A copy in which the members that an older plugin lacks are null.
template <typename Struct>
Struct Widen(const Struct* given) {
  Struct whole{};
  std::memcpy(&whole, given, std::min<size_t>(given->size, sizeof whole));
  return whole;
}

// Whether a newer plugin has set a member that this host does not know.
template <typename Struct>
bool AsksForMore(const Struct* given) {
  const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
  return bytes.find_first_not_of('\0', sizeof(Struct)) != bytes.npos;
}

// Gives the reason if it cannot.
std::string Load(JuizPlugin& plugin) {
  const std::string path = "/proc/self/fd/" + std::to_string(kLibraryFd);
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) {
    std::string error = dlerror();
    if (error.starts_with(path + ": ")) error.erase(0, path.size() + 2);
    return "it is not a shared library that can be loaded: " + error;
  }
  auto* entry = reinterpret_cast<decltype(&juiz_plugin)>(dlsym(library, "juiz_plugin"));
  const JuizPlugin* given = entry == nullptr ? nullptr : entry();
  if (given == nullptr)
    return "it is not a plugin: it has no juiz_plugin(); define one with JUIZ_PLUGIN";
  if (given->abi_version != JUIZ_ABI_VERSION) {
    return "it has ABI version " + std::to_string(given->abi_version) + ", not " +
           std::to_string(JUIZ_ABI_VERSION) + "; build it again with this server's SDK";
  }
  plugin = Widen(given);
  if (plugin.problems == nullptr) return "it lists no problems";
  bool is_newer = AsksForMore(given);
  for (const JuizProblem* const* problem = plugin.problems; *problem != nullptr; ++problem) {
    is_newer |= AsksForMore(*problem);
  }
  return is_newer ? "it uses a hook that this server does not have; upgrade Juiz" : "";
}

void Describe(const JuizPlugin& plugin, Replies& replies) {
  const auto add_all = [&](Kind kind, const char* const* names) {
    for (; names != nullptr && *names != nullptr; ++names) replies.Add(kind, *names);
  };
  replies.Add(Kind::kDescriptors, {plugin.descriptors.data, plugin.descriptors.size});
  for (const JuizProblem* const* given = plugin.problems; *given != nullptr; ++given) {
    const JuizProblem problem = Widen(*given);
    replies.Add(Kind::kService, problem.service == nullptr ? "" : problem.service);
    if (problem.solve != nullptr) add_all(Kind::kSolver, problem.solvers);
    if (problem.generate != nullptr) add_all(Kind::kGenerator, problem.generators);
    if (problem.validate != nullptr) replies.Add(Kind::kValidator);
    if (problem.produce_only != nullptr) replies.Add(Kind::kProduceOnly);
  }
}

int Call(const JuizProblem& problem, const Request& request, JuizBytes input, JuizReply* reply) {
  if (request.operation == Operation::kGenerate) {
    return problem.generate(problem.context, request.variant, request.seed, request.generated_size,
                            reply);
  }
  const int validity =
      problem.validate == nullptr ? JUIZ_OK : problem.validate(problem.context, input, reply);
  if (validity != JUIZ_OK || request.operation == Operation::kValidate) return validity;
  if (request.operation != Operation::kSolve) {
    const int produced = problem.produce_only == nullptr
                             ? JUIZ_OK
                             : problem.produce_only(problem.context, input, reply);
    if (produced != JUIZ_OK || request.operation == Operation::kValidateProduced) return produced;
  }
  const int status = problem.solve(problem.context, request.variant, input, reply);
  return status == JUIZ_INVALID ? JUIZ_FAILED : status;
}

void Serve(const JuizProblem& problem, const Request& request, std::string_view inputs,
           Progress& progress, Replies& replies) {
  int64_t cpu_mark = Now(CLOCK_PROCESS_CPUTIME_ID);
  const int64_t began = Now(CLOCK_MONOTONIC);
  int64_t started = began;
  for (uint32_t index = 1; !inputs.empty(); ++index) {
    InputLength length = 0;
    std::memcpy(&length, inputs.data(), sizeof length);
    const JuizBytes input{inputs.data() + sizeof length, length};
    inputs.remove_prefix(sizeof length + length);
    progress.store(index, std::memory_order_relaxed);
    const int status = Call(problem, request, input, &replies);

    // The CPU clock costs more than a small test does, and for one the wall clock says the same.
    const int64_t ended = Now(CLOCK_MONOTONIC);
    int64_t cpu = ended - started;
    if (cpu > 50 * kMicrosecond)
      cpu = std::max<int64_t>(0, Now(CLOCK_PROCESS_CPUTIME_ID) - cpu_mark);
    cpu_mark += cpu;
    replies.Answer(status, cpu);

    // The server measures memory between requests, so a test long enough to take much comes last.
    if (cpu > 1000 * kMicrosecond || ended - began > 10'000 * kMicrosecond || replies.full()) break;
    started = ended;
  }
}

int Main() {
  // A plugin that hangs must not outlive the server, with or without a sandbox.
  std::thread([] {
    pollfd server{kSocketFd, POLLRDHUP, 0};
    TEMP_FAILURE_RETRY(poll(&server, 1, -1));
    _exit(0);
  }).detach();
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  void* shared =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED, kProgressFd, 0);
  if (shared == MAP_FAILED) return 1;

  Replies replies;
  JuizPlugin plugin{};
  if (const std::string reason = Load(plugin); reason.empty()) {
    Describe(plugin, replies);
  } else {
    replies.Refuse(reason);
  }
  replies.End();

  std::string inputs;
  while (true) {
    Request request{};
    Receive(&request, sizeof request);
    inputs.resize(request.size);
    Receive(inputs.data(), inputs.size());
    Serve(Widen(plugin.problems[request.problem]), request, inputs, *static_cast<Progress*>(shared),
          replies);
    replies.End();
  }
}

}  // namespace
}  // namespace juiz::host_protocol

int main() { return juiz::host_protocol::Main(); }
