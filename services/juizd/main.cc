// The server: flags and wiring.

#include <poll.h>
#include <sched.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/judge/judge.h"
#include "services/juizd/stores.h"
#include "services/rpc/server.h"

namespace juiz {
namespace {

constexpr absl::Duration kRefreshPeriod = absl::Milliseconds(250);

struct Flags {
  std::string listen = "127.0.0.1:50051";
  std::string data;
  std::string database;
  std::vector<std::string> plugins;
  std::string languages;
  int slots = 1;
  int cache_mib = 2048;
  int spare_mib = 4096;
  double drain_seconds = 30;
  bool no_cgroups = false;
  bool is_private = false;
};

int CountCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

std::string DefaultDataFolder() {
  const char* xdg = std::getenv("XDG_DATA_HOME");
  if (xdg != nullptr && xdg[0] == '/') return absl::StrCat(xdg, "/juiz");
  const char* home = std::getenv("HOME");
  return home == nullptr || home[0] == '\0' ? "" : absl::StrCat(home, "/.local/share/juiz");
}

void Define(CLI::App& app, Flags& flags) {
  flags.data = DefaultDataFolder();
  flags.slots = CountCpus();
  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", "juizd " JUIZ_VERSION);
  app.footer("Example: juizd --listen 127.0.0.1:50051 --slots 4");
  app.add_option("--listen", flags.listen, "HOST:PORT or unix:PATH")->type_name("ADDR");
  app.add_option("--data", flags.data, "Where state lives")->type_name("DIR")->envname("JUIZ_DATA");
  app.add_option("--database", flags.database,
                 "postgresql://..., which makes this a cluster's node")
      ->type_name("URL")
      ->envname("JUIZ_DATABASE");
  app.add_option("--plugins", flags.plugins,
                 "A folder of problems, in place of the built-in ones; may be repeated")
      ->type_name("DIR")
      ->envname("JUIZ_PLUGINS")
      ->delimiter(':');
  app.add_option("--slots", flags.slots, "How many tests run at once")->check(CLI::Range(1, 1024));
  app.add_option("--languages", flags.languages, "A file that adds or changes languages")
      ->type_name("FILE")
      ->envname("JUIZ_LANGUAGES");
  app.add_option("--cache-size", flags.cache_mib, "The most that compiled programs may take")
      ->type_name("MIB")
      ->check(CLI::PositiveNumber.description(""));
  app.add_option("--spare-size", flags.spare_mib,
                 "The most that packages with no id may take, and a node's cache of packages")
      ->type_name("MIB")
      ->envname("JUIZ_SPARE_SIZE")
      ->check(CLI::NonNegativeNumber.description(""));
  app.add_option("--drain-time", flags.drain_seconds, "How long open calls get after SIGTERM")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber.description(""));
  app.add_flag("--no-cgroups", flags.no_cgroups,
               "Enforce limits as on a host with no cgroup rights");
  // For `juiz`: serve only the connection on descriptor 3, and end with standard input.
  app.add_flag("--private", flags.is_private)->group("");
}

absl::StatusOr<std::unique_ptr<Judge>> OpenJudge(const Flags& flags) {
  if (flags.data.empty()) return absl::InvalidArgumentError("there is no home folder; give --data");
  Judge::Options options{.data_folder = std::filesystem::absolute(flags.data),
                         .slots = flags.slots,
                         .workshop = {.languages_file = flags.languages,
                                      .cache_bytes = flags.cache_mib * kMiB,
                                      .use_cgroups = !flags.no_cgroups}};
  for (const std::string& folder : flags.plugins) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
      return absl::InvalidArgumentError(absl::StrCat("--plugins: ", folder, " is not a folder"));
    }
    options.plugin_folders.push_back(std::filesystem::absolute(folder).lexically_normal());
  }
  if (flags.plugins.empty()) options.plugin_folders = {InstallRoot() / "lib/juiz/plugins"};
  return Judge::Open(options);
}

// Whether one of `signals` came within `timeout`.
bool AwaitSignal(const sigset_t& signals, absl::Duration timeout) {
  const timespec time = absl::ToTimespec(timeout);
  return sigtimedwait(&signals, nullptr, &time) > 0;
}

absl::Status Serve(const Flags& flags) {
  // Blocked before any thread starts, so that only this one takes them.
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  sigaddset(&stop, SIGINT);
  if (!flags.is_private) sigprocmask(SIG_BLOCK, &stop, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }

  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Judge> judge, OpenJudge(flags));
  JUIZ_ASSIGN_OR_RETURN(const Stores stores,
                        OpenStores(flags.database, flags.data, flags.spare_mib * kMiB));
  Library library(*judge, *stores.problems);
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                        RpcServer::Start(library, flags.is_private ? "" : flags.listen));
  if (flags.is_private) {
    server->Adopt(Fd(3));
    pollfd client{STDIN_FILENO, POLLIN, 0};
    TEMP_FAILURE_RETRY(poll(&client, 1, -1));
    // There is nobody left to answer, and every process that the server started ends with it.
    _exit(0);
  }

  spdlog::info("listening on {} with {} slots", server->address(), flags.slots);
  while (!AwaitSignal(stop, kRefreshPeriod)) judge->catalog().Refresh();
  spdlog::info("draining; signal again to stop at once");
  const absl::Time deadline = absl::Now() + absl::Seconds(flags.drain_seconds);
  while (!server->Drain(absl::Milliseconds(50))) {
    if (absl::Now() < deadline && !AwaitSignal(stop, absl::ZeroDuration())) continue;
    spdlog::warn("cancelling the calls that are still open");
    break;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace juiz

int main(int argc, char** argv) {
  CLI::App app("The Juiz server: judges solutions over gRPC.", "juizd");
  juiz::Flags flags;
  juiz::Define(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  spdlog::set_default_logger(spdlog::stderr_logger_mt("juizd"));
  if (flags.is_private) spdlog::set_level(spdlog::level::err);

  const absl::Status status = juiz::Serve(flags);
  if (status.ok()) return 0;
  std::cerr << "juizd: " << juiz::PrintableLines(status.message()) << "\n";
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ? 2 : 3;
}
