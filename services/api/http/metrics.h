#ifndef JUIZ_SERVICES_API_HTTP_METRICS_H_
#define JUIZ_SERVICES_API_HTTP_METRICS_H_

#include <list>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "juiz/v1/judge.pb.h"
#include "services/library/library.h"
#include "services/store/database.h"
#include "services/workers/worker.h"

namespace juiz {

// What Prometheus reads; docs/operations.md lists it. The arguments must outlive it. Thread-safe.
class Metrics {
 public:
  Metrics(Database& database, const Judge& judge, Library& library,
          const std::list<WorkerStatus>& workers);
  ~Metrics();

  void CountWait(absl::Duration wait);
  void CountVerdict(v1::Verdict verdict, const v1::CompileResult& compile);

  // It waits for the store. If that fails, the queue's figures are left out.
  std::string Render();

 private:
  struct Counters;

  Database& database_;
  const Judge& judge_;
  Library& library_;
  const std::list<WorkerStatus>& workers_;
  const std::unique_ptr<Counters> counters_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_HTTP_METRICS_H_
