#include "services/api/http/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/store/deliveries.h"
#include "services/store/leases.h"

namespace juiz {
namespace {

namespace prom = prometheus;

std::string LabelOf(v1::Verdict verdict) {
  return absl::AsciiStrToLower(absl::StripPrefix(Verdict_Name(verdict), "VERDICT_"));
}

prom::Family<prom::Counter>& Counter(prom::Registry& registry, const char* name, const char* help) {
  return prom::BuildCounter().Name(name).Help(help).Register(registry);
}

prom::Family<prom::Gauge>& Gauge(prom::Registry& registry, const char* name, const char* help) {
  return prom::BuildGauge().Name(name).Help(help).Register(registry);
}

void MeasureStore(Database& database, prom::Registry& registry) {
  QueueDepth depth;
  int64_t deliveries = 0;
  const absl::Status status = database.Read([&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(depth, MeasureQueue(sql));
    JUIZ_ASSIGN_OR_RETURN(deliveries, CountPendingDeliveries(sql));
    return absl::OkStatus();
  });
  Gauge(registry, "juiz_store_up", "Whether the store answers").Add({}).Set(status.ok());
  if (!status.ok()) return;
  auto& waiting = Gauge(registry, "juiz_queue_depth", "Submissions that wait, in the whole store");
  waiting.Add({{"priority", "live"}}).Set(depth.live);
  waiting.Add({{"priority", "rejudge"}}).Set(depth.rejudges);
  Gauge(registry, "juiz_queue_judging", "Submissions being judged, on all nodes")
      .Add({})
      .Set(depth.judging);
  Gauge(registry, "juiz_queue_oldest_seconds", "How long the oldest live submission has waited")
      .Add({})
      .Set(absl::ToDoubleSeconds(depth.longest_wait));
  Gauge(registry, "juiz_webhooks_pending", "Webhooks that are still to be delivered")
      .Add({})
      .Set(deliveries);
}

void MeasureWorker(const WorkerStatus& worker, prom::Registry& registry) {
  const prom::Labels labels = {{"platform", absl::AsciiStrToLower(worker.platform())}};
  Gauge(registry, "juiz_worker_up", "Whether it can judge for the platform")
      .Add(labels)
      .Set(worker.Check().ok());
  Gauge(registry, "juiz_worker_submissions", "The platform's submissions that it is judging")
      .Add(labels)
      .Set(worker.held);
  Counter(registry, "juiz_worker_results_total", "Results of tests that the platform was given")
      .Add(labels)
      .Increment(worker.results);
  Counter(registry, "juiz_worker_errors_total", "Internal errors that the platform was told of")
      .Add(labels)
      .Increment(worker.errors);
}

}  // namespace

struct Metrics::Counters {
  prom::Registry registry;
  prom::Family<prom::Counter>& verdicts =
      Counter(registry, "juiz_verdicts_total", "Final verdicts that this node stored");
  prom::Family<prom::Counter>& compiles = Counter(
      registry, "juiz_compile_cache_total", "Submissions whose program was in the cache, or not");
  prom::Histogram& waits =
      prom::BuildHistogram()
          .Name("juiz_queue_wait_seconds")
          .Help("From a live submission's creation to this node's claim")
          .Register(registry)
          .Add({}, prom::Histogram::BucketBoundaries{0.005, 0.02, 0.1, 0.5, 2, 10, 60, 300, 1800});
};

Metrics::Metrics(Database& database, const Judge& judge, Library& library,
                 const std::list<WorkerStatus>& workers)
    : database_(database),
      judge_(judge),
      library_(library),
      workers_(workers),
      counters_(std::make_unique<Counters>()) {
  // A series that first appears at 1 shows no increase.
  for (int verdict = 1; v1::Verdict_IsValid(verdict); ++verdict) {
    counters_->verdicts.Add({{"verdict", LabelOf(static_cast<v1::Verdict>(verdict))}});
  }
  for (const char* result : {"hit", "miss"}) counters_->compiles.Add({{"result", result}});
}

Metrics::~Metrics() = default;

void Metrics::CountWait(absl::Duration wait) {
  counters_->waits.Observe(absl::ToDoubleSeconds(wait));
}

void Metrics::CountVerdict(v1::Verdict verdict, const v1::CompileResult& compile) {
  counters_->verdicts.Add({{"verdict", LabelOf(verdict)}}).Increment();
  if (compile.verdict() == v1::VERDICT_UNSPECIFIED) return;
  counters_->compiles.Add({{"result", compile.cached() ? "hit" : "miss"}}).Increment();
}

std::string Metrics::Render() {
  prom::Registry now;
  Gauge(now, "juiz_slots", "This node's slots").Add({}).Set(judge_.slots());
  Gauge(now, "juiz_slots_busy", "Those in use").Add({}).Set(judge_.busy_slots());
  auto& files = Counter(now, "juiz_problem_cache_total",
                        "Uses of an imported problem that this node had, or fetched");
  files.Add({{"result", "hit"}}).Increment(library_.cache_hits());
  files.Add({{"result", "miss"}}).Increment(library_.cache_misses());
  MeasureStore(database_, now);
  for (const WorkerStatus& worker : workers_) MeasureWorker(worker, now);
  const prom::TextSerializer serializer;
  return serializer.Serialize(counters_->registry.Collect()) + serializer.Serialize(now.Collect());
}

}  // namespace juiz
