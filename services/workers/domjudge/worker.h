// Judgehosts for a DOMjudge server, one for each slot. docs/domjudge.md lists the differences from
// DOMjudge's own.

#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_WORKER_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_WORKER_H_

#include <filesystem>
#include <memory>
#include <string>

#include "services/judge/judge.h"
#include "services/workers/worker.h"

namespace juiz::domjudge {

struct Options {
  // The address is the URL of the server's pages or of its API.
  PlatformAccess access;
  std::string user;
  // Where it keeps its journals and its caches.
  std::filesystem::path folder;
  int64_t cache_bytes = 0;
};

// The judge must be able to run programs. The references must outlive the result.
std::unique_ptr<Worker> StartWorker(Judge& judge, WorkerStatus& status, const Options& options);

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_WORKER_H_
