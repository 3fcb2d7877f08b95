#include "tests/support/juiz_process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "services/base/fd.h"
#include "services/base/units.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

std::string Written(const Fd& file) {
  lseek(file.get(), 0, SEEK_SET);
  return Must(ReadToEnd(file.get()));
}

}  // namespace

Finished RunProgram(const std::vector<std::string>& argv, const std::string& input) {
  const Fd in = Must(MakeSealedFile(input));
  const Fd out = Must(MakeMemoryFile());
  const Fd err = Must(MakeMemoryFile());
  const int status =
      *Must(Child::Spawn({.argv = argv, .descriptors = {in.get(), out.get(), err.get()}})).Wait();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), Written(out),
          Written(err)};
}

std::filesystem::path SharedDataFolder() { return InstallRoot() / "test-data"; }

Finished RunJuiz(const std::vector<std::string>& arguments, const std::string& input) {
  std::vector<std::string> argv = {"env",
                                   "--unset=JUIZ_SERVER",
                                   "--unset=JUIZ_TOKEN",
                                   "--unset=JUIZ_CA",
                                   "JUIZ_DATA=" + SharedDataFolder().native(),
                                   InstallRoot() / "bin/juiz"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return RunProgram(argv, input);
}

TestServer::TestServer(const std::vector<std::string>& flags,
                       const std::vector<std::string>& launcher)
    : folder_(Must(TempDir::Create())) {
  std::vector<std::string> argv = launcher;
  argv.push_back(InstallRoot() / "bin/juizd");
  if (std::ranges::count(flags, "--listen") == 0)
    argv.insert(argv.end(), {"--listen", "127.0.0.1:0"});
  if (std::ranges::count(flags, "--data") == 0) {
    argv.insert(argv.end(), {"--data", folder_.path() / "data"});
  }
  argv.insert(argv.end(), flags.begin(), flags.end());
  const Fd log = Must(Open(folder_.path() / "log", O_WRONLY | O_CREAT | O_APPEND));
  process_ = Must(Child::Spawn({.argv = argv, .descriptors = {-1, log.get(), log.get()}}));

  const std::string mark = "listening on ";
  Eventually([&] { return Log().find(mark) != mark.npos || process_->Wait(absl::ZeroDuration()); });
  const std::string text = Log();
  if (text.find(mark) == text.npos) throw std::runtime_error("juizd did not start: " + text);
  std::istringstream(text.substr(text.find(mark) + mark.size())) >> address_;
}

std::string TestServer::Log() const { return Must(ReadFile(folder_.path() / "log")); }

Finished TestServer::Juiz(std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.end(), {"--server", address_});
  return RunJuiz(arguments, input);
}

std::vector<std::string> OnSmallDisk(const std::string& folder, int mebibytes) {
  const std::string mount =
      absl::StrCat("mount -t tmpfs -o size=", mebibytes, R"(m small "$0" && )");
  if (geteuid() == 0) return {"unshare", "--mount", "sh", "-c", mount + R"(exec "$@")", folder};
  // An ordinary user must be root in a namespace to mount, and is an ordinary user again
  // afterwards.
  return {"unshare", "--map-root-user",
          "--mount", "sh",
          "-c",      mount + R"(exec unshare -U --map-user=1 --map-group=1 "$@")",
          folder};
}

std::vector<pid_t> Descendants(pid_t pid) {
  std::vector<std::pair<pid_t, pid_t>> parents;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const pid_t process = std::strtol(entry.path().filename().c_str(), nullptr, 10);
    const std::string stat = process == 0 ? "" : ReadFile(entry.path() / "stat").value_or("");
    char state = 'Z';
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (state != 'Z') parents.emplace_back(process, parent);
  }
  std::vector<pid_t> found = {pid};
  for (size_t i = 0; i < found.size(); ++i) {
    for (const auto& [process, parent] : parents) {
      if (parent == found[i]) found.push_back(process);
    }
  }
  return {found.begin() + 1, found.end()};
}

int64_t MemoryOf(pid_t pid, const std::string& figure) {
  const std::string status = Must(ReadFile(absl::StrCat("/proc/", pid, "/status")));
  return std::stoll(status.substr(status.find(figure + ":") + figure.size() + 1)) * kKiB;
}

}  // namespace juiz
