// Reaches for something outside the run, which the test has set up.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <csignal>
#include <cstring>

#include "tests/sandbox/probes/probe.h"

namespace juiz {
namespace {

long ConnectToPort(Arguments arguments) {
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(arguments.Number(0)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  if (client < 0) return -1;
  return connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

// Without calling socket or connect.
long SendToSocketFile(Arguments arguments) {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::strncpy(address.sun_path, arguments.Text(0), sizeof address.sun_path - 1);
  int pair[2];
  if (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) != 0) return -1;
  return sendto(pair[0], "x", 1, 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

// Succeeds if any way does.
long ChangeInput(Arguments /*arguments*/) {
  const int reopened = open("/proc/self/fd/0", O_RDWR);
  for (const int input : {0, reopened}) {
    if (pwrite(input, "x", 1, 0) == 1 || ftruncate(input, 0) == 0 ||
        mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, input, 0) != MAP_FAILED) {
      return 0;
    }
  }
  return -1;
}

// Takes both kinds of lock, says so, and holds them until its input ends.
long Lock(Arguments arguments) {
  const int file = open(arguments.Text(0), O_RDONLY);
  const struct flock whole{.l_type = F_RDLCK};
  if (flock(file, LOCK_EX | LOCK_NB) != 0 || fcntl(file, F_SETLK, &whole) != 0) return -1;
  char byte = 0;
  return write(1, "x", 1) + read(0, &byte, 1);
}

long LimitHelper(Arguments /*arguments*/) {
  const rlimit none{};
  return prlimit(1, RLIMIT_NOFILE, &none, nullptr);
}

long CloneUserNamespace(Arguments /*arguments*/) {
  return syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0L, 0L, 0L, 0L);
}

#ifdef __x86_64__
long GetPidAsI386(Arguments /*arguments*/) {
  long result = 20;
  asm volatile("int $0x80" : "+a"(result));
  return result;
}
#endif

const std::initializer_list<Action> kActions = {
    {"connect", ConnectToPort},
    {"send", SendToSocketFile},
    {"change-input", ChangeInput},
    {"lock", Lock},
    {"kill", [](Arguments a) -> long { return kill(a.Number(0), a.Number(1)); }},
    {"limit-helper", LimitHelper},
    {"clone-namespace", CloneUserNamespace},
    {"nameless-file", [](Arguments) -> long { return open(".", O_TMPFILE | O_RDWR, 0600); }},
#ifdef __x86_64__
    {"i386", GetPidAsI386},
#endif
    {"call", [](Arguments a) { return syscall(a.Number(0), 0L, 0L, 0L, 0L, 0L, 0L); }}};

}  // namespace
}  // namespace juiz

int main(int /*argc*/, char** argv) { return juiz::RunProbe(argv, juiz::kActions); }
