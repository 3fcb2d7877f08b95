// A judge for a DMOJ site. docs/dmoj.md lists the differences from DMOJ's own.

#ifndef JUIZ_SERVICES_WORKERS_DMOJ_WORKER_H_
#define JUIZ_SERVICES_WORKERS_DMOJ_WORKER_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "services/judge/judge.h"
#include "services/library/library.h"
#include "services/workers/worker.h"

namespace juiz::dmoj {

struct Options {
  // The address is HOST:PORT.
  PlatformAccess access;
  bool uses_tls = false;
  std::vector<std::filesystem::path> problem_folders;
};

// The judge must be able to run programs. The references must outlive the result.
std::unique_ptr<Worker> StartWorker(Judge& judge, Library& library, WorkerStatus& status,
                                    Options options);

}  // namespace juiz::dmoj

#endif  // JUIZ_SERVICES_WORKERS_DMOJ_WORKER_H_
