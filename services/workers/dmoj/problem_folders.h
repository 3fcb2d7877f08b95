#ifndef JUIZ_SERVICES_WORKERS_DMOJ_PROBLEM_FOLDERS_H_
#define JUIZ_SERVICES_WORKERS_DMOJ_PROBLEM_FOLDERS_H_

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "services/library/library.h"

namespace juiz::dmoj {

// The problems that lie in some folders. Each is a folder with an init.yml, and that folder's name
// is its code. Of two with one code, the first counts. Thread-safe.
class ProblemFolders {
 public:
  // `library` must outlive it.
  ProblemFolders(Library& library, std::vector<std::filesystem::path> roots)
      : library_(library), roots_(std::move(roots)) {}

  // Looks through the folders again.
  void Scan();
  // When each problem's folder last changed, in Unix seconds, as of the last scan.
  std::map<std::string, int64_t> List() const;

  // The problem as its files are now. It is imported if they have changed, which blocks.
  Library::Found Load(const std::string& code, bool only_pretests,
                      const Cancellation& cancellation);

 private:
  struct Folder {
    std::filesystem::path path;
    int64_t changed = 0;
  };
  struct Imported {
    uint64_t stamp = 0;
    std::string version;
  };

  Library& library_;
  const std::vector<std::filesystem::path> roots_;
  mutable std::mutex mutex_;
  std::map<std::string, Folder> folders_;
  // By the code, and whether only the pretests count.
  std::map<std::pair<std::string, bool>, Imported> imported_;
};

}  // namespace juiz::dmoj

#endif  // JUIZ_SERVICES_WORKERS_DMOJ_PROBLEM_FOLDERS_H_
