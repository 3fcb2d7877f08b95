#ifndef JUIZ_SERVICES_API_JOBE_FILE_CACHE_H_
#define JUIZ_SERVICES_API_JOBE_FILE_CACHE_H_

#include <filesystem>
#include <optional>
#include <string>

#include "services/blob/content.h"
#include "services/runner/program/build_cache.h"

namespace juiz::jobe {

// The files that callers have sent, by their own ids. A caller finds only its own. Past
// `max_bytes`, those that were used least recently go. Thread-safe.
class FileCache {
 public:
  FileCache(std::filesystem::path folder, int64_t max_bytes)
      : cache_(std::move(folder), max_bytes) {}

  absl::Status Put(const std::string& caller, const std::string& id,
                   const std::string& bytes) const;
  std::optional<Content> Find(const std::string& caller, const std::string& id) const;

 private:
  const BuildCache cache_;
};

}  // namespace juiz::jobe

#endif  // JUIZ_SERVICES_API_JOBE_FILE_CACHE_H_
