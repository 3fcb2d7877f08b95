#include "services/sandbox/helper/started_interpreter.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "services/sandbox/fork/messages.h"
#include "services/sandbox/helper/filter.h"
#include "services/sandbox/helper/processes.h"

namespace juiz::helper {
namespace {

// An upgrade of the modules that it has loaded takes effect within this time.
constexpr int64_t kLifetime = 60 * kSecond;
// The server hears nothing meanwhile, and gives up on a helper after ten seconds.
constexpr int64_t kLongestWait = 8 * kSecond;

// Makes a socket pair, and returns the end that is not kept.
Descriptor Connect(Descriptor& kept) {
  int ends[2];
  Check(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
  kept = Descriptor(ends[0]);
  return Descriptor(ends[1]);
}

void KillAndReap(const Program& process) {
  KeyedCall(SYS_pidfd_send_signal, *process.pidfd, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process.pid, nullptr, __WALL));
}

std::string LastLine(const Descriptor& pipe) {
  std::string text(64 << 10, '\0');
  fcntl(*pipe, F_SETFL, O_NONBLOCK);
  text.resize(std::max<ssize_t>(read(*pipe, text.data(), text.size()), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1, 500);
}

std::string EncodeRequest(const forking::Request& request, const protocol::Run& run) {
  std::string message(reinterpret_cast<const char*>(&request), sizeof request);
  message += std::to_string(run.argv.size());
  for (const std::vector<std::string>* words : {&run.argv, &run.environment}) {
    for (const std::string& word : *words) message.append(1, '\0').append(word);
  }
  return message;
}

}  // namespace

void StartedInterpreter::Switch(const protocol::Interpreter& wanted) {
  if (wanted == wanted_ && (wanted.argv.empty() || Now() < expiry_)) return;
  Stop();
  wanted_ = wanted;
  failure_.clear();
  expiry_ = Now() + kLifetime;
  if (!wanted.argv.empty()) Start();
}

void StartedInterpreter::Start() {
  // Its folders differ from those of any run, so it never sees what a run writes.
  protocol::Run run{.argv = wanted_.argv,
                    .environment = wanted_.environment,
                    .mounts = wanted_.mounts,
                    .limits = {.processes = 64, .disk_bytes = kMebibyte}};
  confinement_.Prepare(run);
  confinement_.ResolvePlaceholders(run);

  int ends[2];
  Check(pipe2(ends, O_CLOEXEC), "make a pipe");
  const Descriptor log(ends[0]);
  const Descriptor output(ends[1]);
  int refusal = 0;
  {
    const Descriptor null = MustOpen("/dev/null", O_RDWR);
    const Descriptor sockets[] = {Connect(interpreter_socket_), Connect(child_socket_)};
    static_assert(forking::kInterpreterSocket == 4 && forking::kChildSocket == 5);
    // With no limit on the stack, the kernel leaves room for any that a run may have.
    const Inheritance inheritance{
        .descriptors = {*null, *output, *output, *null, *sockets[0], *sockets[1]},
        .limits = {{RLIMIT_STACK, {RLIM_INFINITY, RLIM_INFINITY}}}};
    process_ = Launcher::Launch(
        run, inheritance, nullptr, [this] { return confinement_.EnterInterpreter(wanted_); },
        refusal);
  }
  confinement_.TrackInterpreter(process_->pid);
  has_forked_ = false;
  if (refusal != 0) {
    GiveUp(std::string("it cannot be confined: ") + std::strerror(refusal));
  } else if (Await(interpreter_socket_, *process_)) {
    process_->inherited_bytes = ResidentMemory(process_->pid).anonymous;
  } else {
    const std::string said = LastLine(log);
    GiveUp(said.empty() ? "it did not get ready within 8 s" : said);
  }
  confinement_.CleanUp();
}

std::optional<Program> StartedInterpreter::Fork(const protocol::Run& run,
                                                const Inheritance& inheritance,
                                                const Cgroup* cgroup) {
  if (!process_) return std::nullopt;
  const int pid = protocol::Send(*interpreter_socket_, "!")
                      ? Await(interpreter_socket_, *process_).value_or(0)
                      : 0;
  if (pid <= 0) {
    GiveUp(pid == 0 ? "it has ended" : std::string("it cannot fork: ") + std::strerror(-pid));
    return std::nullopt;
  }
  Program program{pid, Descriptor(Check(KeyedCall(SYS_pidfd_open, pid), "watch a program")),
                  process_->inherited_bytes};

  const Confinement::Entry entry = confinement_.AdmitFork(pid, run.limits);
  const Descriptor working_folder = MustOpen(".", O_PATH);
  std::vector<int> descriptors = inheritance.descriptors;
  forking::Request request{.program_descriptors = static_cast<int>(descriptors.size())};
  const auto add = [&](int descriptor, int& count) {
    if (descriptor < 0) return;
    descriptors.push_back(descriptor);
    ++count;
  };
  for (const int file : cgroup != nullptr ? cgroup->JoinFiles() : std::vector<int>())
    add(file, request.cgroup_files);
  add(entry.landlock_ruleset, request.landlock_rulesets);
  add(*entry.root, request.roots);
  descriptors.push_back(*working_folder);
  for (const forking::ResourceLimit& limit : inheritance.limits)
    request.limits[request.limit_count++] = limit;
  if (const std::optional<rlim_t> most = entry.process_limit)
    request.limits[request.limit_count++] = {RLIMIT_NPROC, {*most, *most}};

  const int error = protocol::Send(*child_socket_, EncodeRequest(request, run), descriptors)
                        ? Await(child_socket_, program).value_or(ESRCH)
                        : errno;
  if (error == 0) {
    has_forked_ = true;
    return program;
  }
  KillAndReap(program);
  confinement_.Track(0);
  GiveUp(std::string("its fork cannot enter a run: ") + std::strerror(error));
  return std::nullopt;
}

std::optional<int> StartedInterpreter::Await(const Descriptor& socket, const Program& sender) {
  pollfd events[] = {
      {.fd = *socket, .events = POLLIN},
      {.fd = *sender.pidfd, .events = POLLIN},
      {.fd = sender.pid == process_->pid ? confinement_.waiting_calls() : -1, .events = POLLIN}};
  for (const int64_t deadline = Now() + kLongestWait;;) {
    const auto left = static_cast<int>(std::max<int64_t>(deadline - Now(), 0) / kMillisecond);
    Check(TEMP_FAILURE_RETRY(poll(events, std::size(events), left)), "wait");
    // The sender may have replied and ended while poll looked at one and then at the other.
    if (int number = 0; recv(*socket, &number, sizeof number, MSG_DONTWAIT) > 0) return number;
    if (events[0].revents != 0 || events[1].revents != 0 || left == 0) return std::nullopt;
    if (events[2].revents != 0) confinement_.AnswerCall();
  }
}

void StartedInterpreter::GiveUp(std::string why) {
  Stop();
  failure_ = std::move(why);
  // One that has worked was probably killed from outside.
  if (has_forked_) expiry_ = 0;
}

void StartedInterpreter::Stop() {
  if (!process_) return;
  KillAndReap(*process_);
  process_.reset();
  interpreter_socket_ = Descriptor();
  child_socket_ = Descriptor();
  confinement_.TrackInterpreter(0);
}

bool StartedInterpreter::NoteReaped(pid_t child) {
  if (!process_ || child != process_->pid) return false;
  Stop();
  expiry_ = 0;
  return true;
}

}  // namespace juiz::helper
