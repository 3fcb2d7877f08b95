#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "services/auth/gatekeeper.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/juizd/commands.h"
#include "services/juizd/stores.h"
#include "services/queue/queue.h"
#include "services/rpc/server.h"

namespace juiz {
namespace {

constexpr absl::Duration kRefreshPeriod = absl::Milliseconds(250);

absl::StatusOr<std::unique_ptr<Judge>> OpenJudge(const Flags& flags) {
  Judge::Options options{.data_folder = flags.data,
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

QueueOptions QueueOptionsOf(const Flags& flags) {
  return {.lease = absl::Seconds(flags.lease_seconds),
          .patience = absl::Seconds(flags.expiry_seconds),
          .retention =
              flags.keep_days == 0 ? absl::InfiniteDuration() : absl::Hours(24 * flags.keep_days),
          .caller_limit = flags.queue_limit,
          .is_private = flags.is_private};
}

absl::Status ServeOneCommand(const Flags& flags, Database& database, Library& library) {
  Queue queue(database, library, QueueOptionsOf(flags));
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                        RpcServer::Start(library, queue, {}));
  server->Adopt(Fd(3));
  pollfd client{STDIN_FILENO, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&client, 1, -1));
  queue.Close();
  // There is nobody left to answer, and every process that the server started ends with it.
  _exit(0);
}

absl::Status ServeUntilSignal(const Flags& flags, const sigset_t& stop, Database& database,
                              Library& library) {
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Gatekeeper> gatekeeper, Gatekeeper::Open(database));
  RpcServer::Options door{.address = flags.listen, .gatekeeper = gatekeeper.get()};
  if (!flags.tls_cert.empty()) {
    JUIZ_ASSIGN_OR_RETURN(door.tls, ReadTlsIdentity(flags.tls_cert, flags.tls_key));
  }
  if (!flags.insecure) {
    JUIZ_RETURN_IF_ERROR(
        CheckExposure(flags.listen, door.tls.has_value(), gatekeeper->asks_for_tokens()));
  }
  Queue queue(database, library, QueueOptionsOf(flags));
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                        RpcServer::Start(library, queue, door));
  spdlog::info("listening on {} with {} slots", server->address(), flags.slots);

  for (bool healthy = true; !AwaitSignal(stop, kRefreshPeriod);) {
    library.judge().catalog().Refresh();
    if (healthy == gatekeeper->store_is_reachable()) continue;
    healthy = !healthy;
    server->SetHealthy(healthy);
  }

  spdlog::info("draining; signal again to stop at once");
  const absl::Time deadline = absl::Now() + absl::Seconds(flags.drain_seconds);
  server->Drain(absl::ZeroDuration());
  queue.Close();
  while (!server->Drain(absl::Milliseconds(50))) {
    if (absl::Now() < deadline && !AwaitSignal(stop, absl::ZeroDuration())) continue;
    spdlog::warn("cancelling the calls that are still open");
    break;
  }
  return absl::OkStatus();
}

}  // namespace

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
  return flags.is_private ? ServeOneCommand(flags, *stores.database, library)
                          : ServeUntilSignal(flags, stop, *stores.database, library);
}

}  // namespace juiz
