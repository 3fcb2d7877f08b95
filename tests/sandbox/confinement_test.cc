// The claims of docs/security.md, against files, listeners and processes that are set up here.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/base/child.h"
#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_P(SandboxTest, CannotReachAListener) {
  const Fd listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(listener.get(), 1), 0);
  ASSERT_EQ(getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string probe = absl::StrCat("reach connect ", ntohs(address.sin_port));
  EXPECT_THAT(Run(Probe(probe)), ExitedWith(EPERM));
  EXPECT_FALSE(Readable(listener));
  EXPECT_EQ(Unconfined(probe), 0);
}

TEST_P(SandboxTest, CannotReachASocketFileInAMount) {
  const fs::path path = Folder("run") / "socket";
  const Fd listener(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  fs::permissions(path, fs::perms::all);
  Command command = Probe("reach send " + MountPoint("run") + "/socket");
  command.mounts.push_back({Folder("run"), MountPoint("run")});
  EXPECT_THAT(Run(command), ExitedWith(ENOSYS));
  EXPECT_FALSE(Readable(listener));
  EXPECT_EQ(Unconfined("reach send " + path.native()), 0);
}

TEST_P(NamespaceTest, HasNamespacesOfItsOwn) {
  for (const std::string name : {"user", "pid", "mnt", "net", "ipc", "uts"}) {
    const std::string link = "/proc/self/ns/" + name;
    const std::string inside = Output(Shell("readlink " + link));
    EXPECT_THAT(inside, testing::StartsWith(name + ":["));
    EXPECT_NE(inside, fs::read_symlink(link).native() + "\n");
  }
}

TEST_P(SandboxTest, CannotSeeTheHostsFiles) {
  const std::string answer = Folder("data") / "answer";
  Must(WriteFile(answer, "the answer"));
  for (const std::string root :
       {"", "/../..", "/proc/1/root", "/proc/self/root", "/probes/../.."}) {
    EXPECT_THAT(Output(Shell(absl::StrCat("cat ", root, answer))),
                ContainsRegex("No such file|not permitted|denied"));
  }
  EXPECT_EQ(Output(Shell("echo /proc/* /home* /root* /sys* /var* /etc/shadow*")),
            absl::StrCat(landlock() ? "/proc/*" : "/proc/2 /proc/self /proc/thread-self",
                         " /home* /root* /sys* /var* /etc/shadow*\n"));
}

TEST_P(SandboxTest, CompilerCannotIncludeAnAnswer) {
  const std::string answer = Folder("data") / "answer";
  Must(WriteFile(answer, "the answer"));
  const Fd source = Must(MakeSealedFile(absl::StrCat("#include \"", answer, "\"\n")));
  Command command = Shell("c++ -E a.cc");
  command.files = {{"a.cc", source.get()}};
  EXPECT_THAT(Output(command),
              testing::AllOf(HasSubstr("fatal error"), Not(HasSubstr("the answer"))));
}

TEST_P(SandboxTest, HidesPathsUnderWhatItShows) {
  const fs::path tools = Folder("tools");
  Must(WriteFile(tools / "data/answer", "the answer"));
  Must(WriteFile(tools / "data/cache/program", "program\n"));
  Must(WriteFile(tools / "token", "the token"));
  Sandbox::Options options = Options();
  options.hidden = {tools / "data/", tools / "token", "/usr/include", tools / "missing"};
  Reopen(options);
  Command command = Shell("cd " + tools.native() +
                          "; exec 2> /dev/null; ls -A /usr/include; cat data/answer "
                          "/usr/include/stdio.h; ls data; cat token data/cache/*; "
                          "touch data/x 2> /dev/null || echo read-only");
  command.mounts = {{tools, tools}, {tools / "data/cache", tools / "data/cache"}};
  EXPECT_EQ(Output(command), landlock() ? "program\nread-only\n" : "cache\nprogram\nread-only\n");

  command = Shell("cd " + MountPoint("tools") +
                  "; exec 2> /dev/null; ls -A data; cat token; echo nothing");
  command.mounts = {{tools, MountPoint("tools")}};
  EXPECT_EQ(Output(command), "nothing\n");
}

TEST_P(SandboxTest, GetsOnlyTheGivenEnvironment) {
  Command command = Shell("");
  command.argv = {"/usr/bin/env"};
  command.environment = {"ONLY=this"};
  EXPECT_EQ(Output(command), "ONLY=this\n");
}

TEST_P(SandboxTest, CannotChangeAMount) {
  const fs::path file = Folder("cache") / "program";
  Must(WriteFile(file, "intact"));
  fs::permissions(file, fs::perms::all);
  fs::permissions(file.parent_path(), fs::perms::all);
  for (const char* attempt :
       {"echo x > /cache/program", "touch /cache/new", "rm /cache/program",
        "chmod 0 /cache/program", "exec 3< /cache/program; echo x > /proc/self/fd/3", "mkdir /new",
        "mkdir /etc/new"}) {
    Command command = Shell(absl::StrReplaceAll(attempt, {{"/cache", MountPoint("cache")}}));
    command.mounts = {{file.parent_path(), MountPoint("cache")}};
    EXPECT_THAT(Output(command), ContainsRegex(Refusal())) << attempt;
  }
  EXPECT_EQ(Must(ReadFile(file)), "intact");
}

TEST_P(SandboxTest, CannotChangeItsInput) {
  const Fd input = Must(MakeSealedFile("intact"));
  Command command = Probe("reach change-input");
  command.descriptors = {input.get()};
  EXPECT_NE(Run(command).exit_code, 0);
  EXPECT_EQ(Must(ReadToEnd(input.get())), "intact");

  Must(WriteFile(Folder("tests") / "1.in", "stored"));
  const Fd stored = Must(Open(Folder("tests") / "1.in", O_RDONLY));
  command.descriptors = {stored.get()};
  EXPECT_TRUE(absl::IsInvalidArgument(Failure(command)));
}

TEST_P(NamespaceTest, LeavesNothingForTheNextRun) {
  // The number of a new inode would show a file that was made and removed.
  const Command look = Shell(
      "echo $$; ulimit -n; ls -A . /tmp /dev/shm; stat -c %a . /tmp; find . /tmp -mtime +1; "
      ": > new; [ $(($(stat -c %i new) - $(stat -c %i .))) -lt 20 ] && echo few");
  const std::string fresh = Output(look);
  EXPECT_THAT(fresh, HasSubstr("few"));
  for (const char* mark :
       {"touch a", "touch /tmp/a", "touch /dev/shm/a", "chmod 700 .", "touch -d 2001-01-01 /tmp",
        "ulimit -n 9; consume processes 9", "for i in $(seq 20); do reach nameless-file; done"}) {
    ASSERT_THAT(Run(Shell(mark)), ExitedWith(0)) << mark;
    EXPECT_EQ(Output(look), fresh) << mark;
  }
}

TEST_P(NamespaceTest, ShowsNothingToANeighbour) {
  const fs::path shared = Folder("shared") / "file";
  Must(WriteFile(shared, ""));
  const Pipe hold = Must(MakePipe());
  Pipe locked = Must(MakePipe());
  Command first = Shell("touch a /tmp/b /dev/shm/c; reach lock /shared");
  first.mounts.push_back({shared, MountPoint("shared")});
  first.descriptors = {hold.read.get(), locked.write.get()};
  const Process neighbour = Start(first);
  AwaitOutput(locked);

  Command second = Shell("find . /tmp /dev/shm -type f; echo /proc/[0-9]*; reach lock /shared");
  second.mounts = first.mounts;
  EXPECT_EQ(Output(second), "/proc/2\nx");
  const Fd file = Must(Open(shared, O_RDWR));
  EXPECT_EQ(flock(file.get(), LOCK_EX | LOCK_NB), 0);
  EXPECT_EQ(lockf(file.get(), F_TLOCK, 0), 0);
}

TEST_P(SandboxTest, CannotSignalAnOutsider) {
  Child outsider = Must(Child::Spawn({.argv = {"sleep", "100"}}));
  Process neighbour = Start(Probe("consume sleep 100000"));
  for (const pid_t pid : {outsider.pid(), neighbour.pid()}) {
    EXPECT_THAT(Run(Probe(absl::StrCat("reach kill ", pid, " ", SIGKILL))),
                ExitedWith(landlock() ? EPERM : ESRCH));
  }
  EXPECT_EQ(outsider.Wait(absl::ZeroDuration()), std::nullopt);
  neighbour.Kill();
  EXPECT_THAT(Must(neighbour.Wait()), EndedBy(Ending::kKilled));
}

TEST_P(SandboxTest, CannotHarmItsSupervisor) {
  for (const int signal : {SIGKILL, SIGSTOP, SIGTERM, SIGSEGV}) {
    EXPECT_THAT(Run(Shell(absl::StrCat("exec reach kill $PPID ", signal))),
                EndedBy(Ending::kExited));
  }
  EXPECT_EQ(Run(Probe(absl::StrCat("reach kill 0 ", SIGKILL))).signal, SIGKILL);
  EXPECT_THAT(Run(Probe("reach limit-helper")), ExitedWith(EPERM));
}

TEST_P(SandboxTest, HasNoPrivilege) {
  const Process process = Start(Probe("consume sleep 100000"));
  const std::string status = Must(ReadFile(absl::StrCat("/proc/", process.pid(), "/status")));
  if (landlock()) {
    // The program is the server's user, and only root can empty the bounding set.
    EXPECT_THAT(
        status,
        ContainsRegex(
            "CapInh:\t0+\nCapPrm:\t0+\nCapEff:\t0+\n.*CapAmb:\t0+\nNoNewPrivs:\t1\nSeccomp:\t2\n"));
    return;
  }
  EXPECT_THAT(status, ContainsRegex("Uid:(\t[1-9][0-9]*){4}\n"));
  EXPECT_THAT(status, ContainsRegex("Gid:(\t[1-9][0-9]*){4}\n"));
  EXPECT_THAT(status, ContainsRegex("(Cap[A-Za-z]+:\t0+\n){5}NoNewPrivs:\t1\nSeccomp:\t2\n"));
}

TEST_P(SandboxTest, NoProcessOutlivesItsRun) {
  Pipe output = Must(MakePipe());
  Command command = Shell("setsid consume sleep 100000 & consume processes 10");
  command.descriptors = {-1, output.write.get()};
  EXPECT_THAT(Run(command), ExitedWith(0));
  output.write.Close();
  // Any survivor would hold the pipe open.
  EXPECT_TRUE(Readable(output.read));
}

TEST_P(SandboxTest, DangerousCallsDoNotExist) {
  for (const int call :
       {SYS_io_uring_setup, SYS_unshare, SYS_setns, SYS_clone3, SYS_mount, SYS_open_tree,
        SYS_ptrace, SYS_process_vm_readv, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,
        SYS_add_key, SYS_keyctl, SYS_shmget, SYS_semget, SYS_msgget, SYS_mq_open, SYS_inotify_init1,
        SYS_memfd_create}) {
    EXPECT_THAT(Run(Probe(absl::StrCat("reach call ", call))), ExitedWith(ENOSYS)) << call;
  }
  EXPECT_THAT(Run(Probe("reach clone-namespace")), ExitedWith(ENOSYS));
  EXPECT_THAT(Run(Probe(absl::StrCat("reach call ", SYS_getpid))), ExitedWith(0));
}

#ifdef __x86_64__
TEST_P(SandboxTest, ForeignCallsKill) {
  // A kernel without 32-bit support raises SIGSEGV before the filter is asked.
  EXPECT_EQ(Run(Probe("reach i386")).signal, Unconfined("reach i386") == 0 ? SIGSYS : SIGSEGV);
  EXPECT_EQ(Run(Probe(absl::StrCat("reach call ", __X32_SYSCALL_BIT | SYS_getpid))).signal, SIGSYS);
}
#endif

}  // namespace
}  // namespace juiz
