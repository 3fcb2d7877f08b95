#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_KEPT_OUTPUTS_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_KEPT_OUTPUTS_H_

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "services/blob/content.h"
#include "services/workers/domjudge/task.h"

namespace juiz::domjudge {

// The sources and whole outputs of recent judgings, which the jury may ask for. Past `max_bytes`,
// the oldest judgings go. Thread-safe.
class KeptOutputs {
 public:
  using Files = std::map<std::string, Content>;

  KeptOutputs(std::filesystem::path folder, int64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes), used_bytes_(max_bytes) {}

  // What cannot be written is lost, since no verdict depends on it.
  void Keep(const Task& task, const Files& files);
  // All that is kept of the task's judging.
  Files Find(const Task& task) const;

 private:
  std::filesystem::path FolderOf(const Task& task) const;
  void Trim();

  const std::filesystem::path folder_;
  const int64_t max_bytes_;
  std::mutex mutex_;
  // It starts at the limit, so that the folder is measured on first use.
  int64_t used_bytes_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_KEPT_OUTPUTS_H_
