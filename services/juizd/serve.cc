#include <spdlog/spdlog.h>

#include <csignal>
#include <optional>

#include "services/api/auth/authenticator.h"
#include "services/api/grpc/server.h"
#include "services/api/http/status_pages.h"
#include "services/api/jobe/api.h"
#include "services/api/judge0/api.h"
#include "services/api/sandbox_fusion/api.h"
#include "services/base/cli/hints.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/juizd/commands.h"
#include "services/juizd/logging.h"
#include "services/juizd/platforms.h"
#include "services/juizd/stores.h"
#include "services/queue/webhook/sender.h"
#include "services/sandbox/sandbox.h"

namespace juiz {
namespace {

constexpr absl::Duration kRefreshPeriod = absl::Milliseconds(250);

// The signals to stop on. Make it before any thread starts, so that only this one takes them.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    sigprocmask(SIG_BLOCK, &signals_, nullptr);
  }

  bool Await(absl::Duration timeout) const {
    const timespec time = absl::ToTimespec(timeout);
    return sigtimedwait(&signals_, nullptr, &time) > 0;
  }

 private:
  sigset_t signals_{};
};

// A node may well start before its database does, and until it has read the tokens it can admit
// nobody.
absl::StatusOr<std::unique_ptr<Authenticator>> AwaitAuthenticator(Database& database,
                                                                  const StopSignals& stop) {
  for (bool first = true;; first = false) {
    absl::StatusOr<std::unique_ptr<Authenticator>> authenticator = Authenticator::Open(database);
    if (!absl::IsUnavailable(authenticator.status()) && !absl::IsAborted(authenticator.status()))
      return authenticator;
    if (first)
      spdlog::warn("waiting for the store: {}", std::string(authenticator.status().message()));
    if (stop.Await(kRefreshPeriod)) return authenticator;
  }
}

QueueOptions QueueOptionsOf(const Flags& flags, const WebhookHosts& hosts, Metrics& metrics) {
  QueueOptions options{.lease = absl::Seconds(flags.lease_seconds),
                       .expiry = absl::Seconds(flags.expiry_seconds),
                       .retention = flags.keep_days == 0 ? absl::InfiniteDuration()
                                                         : absl::Hours(24 * flags.keep_days),
                       .caller_limit = flags.queue_limit,
                       .storage_limit = flags.storage_mib * kMiB,
                       .own_tests = !flags.no_own_tests,
                       .compiler_options = flags.compiler_options,
                       .on_claim = std::bind_front(&Metrics::CountWait, &metrics),
                       .on_verdict = std::bind_front(&Metrics::CountVerdict, &metrics)};
  if (!flags.webhook_hosts.empty())
    options.check_webhook = std::bind_front(&WebhookHosts::Check, hosts);
  return options;
}

absl::StatusOr<std::unique_ptr<HttpServer>> StartStatusPages(const Flags& flags,
                                                             const std::optional<TlsIdentity>& tls,
                                                             Metrics& metrics,
                                                             const Authenticator& authenticator,
                                                             const NodeHealth& health) {
  if (flags.metrics.empty()) return nullptr;
  const bool exposed = !IsLocal(flags.metrics);
  const auto serve = [&, exposed](const HttpRequest& request) {
    return ServeStatusPage(request, metrics, authenticator, health, /*needs_token=*/exposed);
  };
  JUIZ_ASSIGN_OR_RETURN(auto server, HttpServer::Start({.address = flags.metrics,
                                                        .tls = exposed ? tls : std::nullopt,
                                                        .handle = serve}));
  spdlog::info("metrics on {} at /metrics", server->address());
  return server;
}

void RunUntilStopped(const Flags& flags, const StopSignals& stop, const NodeHealth& health,
                     Library& library, RpcServer& server) {
  bool healthy = health.Check().ok();
  server.SetHealthy(healthy);
  spdlog::info("listening on {} with {} slots", server.address(), flags.slots);
  while (!stop.Await(kRefreshPeriod)) {
    library.plugins().Refresh();
    if (healthy == health.Check().ok()) continue;
    healthy = !healthy;
    server.SetHealthy(healthy);
  }
}

void Drain(const Flags& flags, const StopSignals& stop, Queue& queue, RpcServer& server,
           Router& router, const Workers& workers) {
  constexpr absl::Duration kStep = absl::Milliseconds(50);
  absl::Time deadline = SteadyNow() + absl::Seconds(flags.drain_seconds);
  const auto may_wait = [&] {
    if (stop.Await(absl::ZeroDuration())) deadline = absl::InfinitePast();
    return SteadyNow() < deadline;
  };
  server.Drain(absl::ZeroDuration());
  router.Drain(absl::ZeroDuration());
  const auto drain_workers = [&] {
    return std::ranges::count(workers, false, &Worker::Drain) == 0;
  };
  drain_workers();
  spdlog::info("draining; signal again to stop at once");
  // A caller that has asked an HTTP API to wait expects a verdict, and seldom knows how to poll.
  while (!router.Drain(kStep) && may_wait()) continue;
  queue.Close();
  while (!server.Drain(kStep)) {
    if (!may_wait()) return spdlog::warn("cancelling the calls that are still open");
  }
  while (!drain_workers()) {
    if (!may_wait()) return spdlog::warn("abandoning what is still held for a platform");
    absl::SleepFor(kStep);
  }
}

}  // namespace

absl::Status Serve(const Flags& flags) {
  const StopSignals stop;
  StartLogging();
  JUIZ_ASSIGN_OR_RETURN(Platforms platforms, Platforms::Read(flags));
  for (const std::string& address : {flags.listen, flags.metrics, flags.http}) {
    if (!address.empty()) JUIZ_RETURN_IF_ERROR(CheckAddress(address));
  }
  std::optional<TlsIdentity> tls;
  if (!flags.tls_cert.empty()) {
    JUIZ_ASSIGN_OR_RETURN(tls, ReadTlsIdentity(flags.tls_cert, flags.tls_key));
  }
  JUIZ_ASSIGN_OR_RETURN(const WebhookHosts hosts, WebhookHosts::Parse(flags.webhook_hosts));
  std::vector<std::string> secrets;
  if (!flags.webhook_hosts.empty()) {
    JUIZ_ASSIGN_OR_RETURN(secrets, ReadWebhookSecrets(flags.webhook_secret_file));
  }

  const bool is_local = IsLocal(flags.listen) && (flags.http.empty() || IsLocal(flags.http)) &&
                        platforms.statuses().empty();
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Judge> judge, OpenJudge(flags, is_local));
  if (const absl::Status can_run = judge->CheckCanRunPrograms(); flags.slots > 0 && !can_run.ok()) {
    spdlog::error("no source will be judged{}: {}",
                  judge->sandbox() == nullptr ? ", and plugins run under plain limits" : "",
                  std::string(WithHint(can_run).message()));
  } else if (flags.slots > 0 && judge->sandbox()->mode() == SandboxMode::kLandlock) {
    spdlog::info("programs are confined by Landlock, with no namespaces");
  }
  JUIZ_ASSIGN_OR_RETURN(const Stores stores, OpenStores(flags));
  Database& database = *stores.database;
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Authenticator> authenticator,
                        AwaitAuthenticator(database, stop));
  for (const std::string& address : {flags.listen, flags.metrics, flags.http}) {
    if (flags.insecure || address.empty()) continue;
    JUIZ_RETURN_IF_ERROR(CheckExposure(address, tls.has_value(), authenticator->asks_for_tokens()));
  }

  // A node that judges nothing keeps little in its data folder, unless the store is there.
  const bool needs_room = flags.database.empty() || flags.slots > 0;
  const NodeHealth health(database, *judge, needs_room ? flags.data : "", platforms.statuses());
  Library library(*judge, *stores.problems, PluginFolders(flags));
  Metrics metrics(database, *judge, library, platforms.statuses());
  JUIZ_ASSIGN_OR_RETURN(const auto status_pages,
                        StartStatusPages(flags, tls, metrics, *authenticator, health));
  Queue queue(database, *judge, library, QueueOptionsOf(flags, hosts, metrics));
  // Any node may send any submission's webhook, even a node that serves no HTTP.
  const std::map<std::string, WebhookFormat> formats = {judge0::CallbackFormat(judge->languages())};
  std::optional<WebhookSender> webhooks;
  if (!secrets.empty()) webhooks.emplace(database, hosts, secrets, formats);
  JUIZ_ASSIGN_OR_RETURN(
      const std::unique_ptr<RpcServer> server,
      RpcServer::Start(*judge, library, queue, {flags.listen, tls, authenticator.get()}));
  std::vector<HttpApi> apis;
  if (!flags.http.empty()) {
    apis = {judge0::MakeApi(*judge, queue), sandbox_fusion::MakeApi(*judge, queue),
            jobe::MakeApi(*judge, queue, flags.data + "/jobe", flags.cache_mib * kMiB)};
  }
  Router router(*authenticator, flags.http_origins, std::move(apis));
  if (!flags.http.empty()) JUIZ_RETURN_IF_ERROR(router.Listen(flags.http, tls));
  JUIZ_ASSIGN_OR_RETURN(const Workers workers, platforms.Start(*judge, library));
  RunUntilStopped(flags, stop, health, library, *server);
  Drain(flags, stop, queue, *server, router, workers);
  return absl::OkStatus();
}

}  // namespace juiz
