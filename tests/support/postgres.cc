#include "tests/support/postgres.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"
#include "tests/support/juiz_process.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

// Its input ends when the test's process does, however that ends.
constexpr char kWatchdog[] = R"sh(
  read -r _
  if read -r pid < "$0/data/postmaster.pid"; then
    kill -QUIT "$pid"
    kill -CONT "$pid" $(cat "/proc/$pid/task/$pid/children")
    sleep 1
  fi
  rm -rf "$0"
)sh";

std::string MustRun(const std::vector<std::string>& argv) {
  const Finished finished = RunProgram(argv);
  if (finished.status != 0) throw std::runtime_error(argv[0] + " failed: " + finished.err);
  return finished.out;
}

// PostgreSQL refuses to run as root.
std::vector<std::string> Unprivileged(std::vector<std::string> argv) {
  argv.insert(argv.begin(), {"env", "--chdir=/"});
  if (geteuid() == 0) {
    argv.insert(argv.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  }
  return argv;
}

}  // namespace

fs::path TestPostgres::Programs() {
  fs::path newest;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator("/usr/lib/postgresql", error)) {
    const fs::path folder = entry.path() / "bin";
    if (fs::exists(folder / "postgres") && NaturalLess(newest.native(), folder.native())) {
      newest = folder;
    }
  }
  if (newest.empty()) throw std::runtime_error("this test needs the package postgresql");
  return newest;
}

TestPostgres::TestPostgres(std::vector<std::string> settings)
    : settings_(std::move(settings)), folder_(Must(TempDir::Create())) {
  Pipe pipe = Must(MakePipe());
  watchdog_ = Must(Child::Spawn(
      {.argv = {"sh", "-c", kWatchdog, folder_.path()}, .descriptors = {pipe.read.get()}}));
  lifeline_ = std::move(pipe.write);
  if (geteuid() == 0) MustRun({"chown", "65534:65534", folder_.path()});
  Initialize();
  Start();
}

TestPostgres::~TestPostgres() { Crash(); }

// Copying a folder is several times quicker than initdb.
void TestPostgres::Initialize() const {
  const fs::path model =
      InstallRoot() /
      absl::StrCat("test-postgres-", Programs().parent_path().filename().native(), "-", geteuid());
  if (fs::exists(model)) {
    MustRun({"cp", "-a", model, Data()});
    return;
  }
  MustRun(Unprivileged({Programs() / "initdb", "--no-sync", "--auth=trust", "--username=juiz",
                        "--locale=C", "--encoding=UTF8", "--wal-segsize=4", Data()}));
  const TempDir staging = Must(TempDir::Create(InstallRoot()));
  MustRun({"cp", "-a", Data(), staging.path()});
  std::error_code another_was_first;
  fs::rename(staging.path() / "data", model, another_was_first);
}

std::string TestPostgres::UrlOf(const std::string& database) const {
  return absl::StrCat("postgresql://juiz@/", database, "?port=5432&host=", folder_.path().native());
}

std::string TestPostgres::NewDatabase() {
  const std::string name = absl::StrCat("juiz", ++databases_);
  Query(url(), "CREATE DATABASE " + name);
  return UrlOf(name);
}

std::string TestPostgres::Query(const std::string& url, const std::string& sql) {
  return std::string(
      absl::StripSuffix(MustRun({Programs() / "psql", "-XAtq", "-c", sql, url}), "\n"));
}

void TestPostgres::Start() {
  std::vector<std::string> argv = {Programs() / "postgres", "-D", Data(), "-k", folder_.path()};
  argv.insert(argv.end(), {"--port=5432", "--listen_addresses=", "--shared_buffers=64MB",
                           "--dynamic_shared_memory_type=mmap"});
  for (const std::string& setting : settings_) argv.push_back("--" + setting);
  const fs::path log_path = folder_.path() / "log";
  const Fd log = Must(Open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  server_ =
      Must(Child::Spawn({.argv = Unprivileged(argv), .descriptors = {-1, log.get(), log.get()}}));
  const auto ready = [&] {
    return absl::StrContains(ReadFile(Data() / "postmaster.pid").value_or(""), "\nready");
  };
  Eventually([&] { return ready() || server_->Wait(absl::ZeroDuration()); });
  if (!ready()) throw std::runtime_error("PostgreSQL did not start: " + Must(ReadFile(log_path)));
}

void TestPostgres::Stop() { End(SIGINT); }

void TestPostgres::Crash() { End(SIGQUIT); }

void TestPostgres::End(int signal) {
  if (!server_) return;
  server_->Signal(signal);
  Thaw();
  server_->Wait();
  server_.reset();
}

void TestPostgres::Freeze() {
  // First, so that it starts no more. Each of the others has a process group of its own.
  server_->Signal(SIGSTOP);
  frozen_ = Descendants(server_->pid());
  for (const pid_t pid : frozen_) kill(pid, SIGSTOP);
}

void TestPostgres::Thaw() {
  for (const pid_t pid : std::exchange(frozen_, {})) kill(pid, SIGCONT);
  server_->Signal(SIGCONT);
}

}  // namespace juiz
