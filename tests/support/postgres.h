#ifndef JUIZ_TESTS_SUPPORT_POSTGRES_H_
#define JUIZ_TESTS_SUPPORT_POSTGRES_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "services/base/child.h"
#include "services/base/fd.h"
#include "services/base/files.h"

namespace juiz {

// A real PostgreSQL server, from Debian's package, on a Unix socket in a temporary folder. It ends
// with this object, or with the process. Any failure to run it throws.
class TestPostgres {
 public:
  // Starts it. Each setting is NAME=VALUE, such as fsync=off.
  explicit TestPostgres(std::vector<std::string> settings = {});
  ~TestPostgres();

  // Where psql, pg_dump and the like are.
  static std::filesystem::path Programs();

  // The URL of a database that is empty at first.
  std::string url() const { return UrlOf("postgres"); }
  // The URL of one more.
  std::string NewDatabase();
  // Where it listens, for a proxy.
  std::filesystem::path socket() const { return folder_.path() / ".s.PGSQL.5432"; }

  // What psql prints for `sql`, unaligned and with no last line break.
  static std::string Query(const std::string& url, const std::string& sql);

  // Returns once it takes connections.
  void Start();
  // An orderly end, which breaks its connections.
  void Stop();
  // An end with nothing flushed, from which Start has to recover.
  void Crash();
  // Stops all of its processes where they are, and lets them go on.
  void Freeze();
  void Thaw();

 private:
  std::filesystem::path Data() const { return folder_.path() / "data"; }
  std::string UrlOf(const std::string& database) const;
  void Initialize() const;
  void End(int signal);

  const std::vector<std::string> settings_;
  const TempDir folder_;
  int databases_ = 0;
  std::optional<Child> server_;
  std::vector<pid_t> frozen_;
  Fd lifeline_;
  std::optional<Child> watchdog_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_SUPPORT_POSTGRES_H_
