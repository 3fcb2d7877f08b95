#ifndef JUIZ_TESTS_SUPPORT_CONTEST_H_
#define JUIZ_TESTS_SUPPORT_CONTEST_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/juiz_process.h"
#include "tests/support/platform.h"
#include "tests/support/postgres.h"

namespace juiz {

// One store, on either database, and the servers that share it. Any failure throws.
class Contest {
 public:
  // A running server, and a caller of it.
  struct Node : TestServer, Platform {
    Node(const std::vector<std::string>& flags, const std::vector<std::string>& launcher)
        : TestServer(flags, launcher), Platform(address()) {}
  };

  // `settings` are PostgreSQL's.
  explicit Contest(bool on_postgres, std::vector<std::string> settings = {"fsync=off"});

  // Null on SQLite.
  TestPostgres* postgres() { return postgres_ ? &*postgres_ : nullptr; }
  std::filesystem::path folder() const { return folder_.path(); }
  // The data folder of a node. On SQLite all have one.
  std::filesystem::path DataOf(int node) const;

  // With no plugins, unless `flags` name some. A number that is used again keeps its data folder.
  std::unique_ptr<Node> Start(std::vector<std::string> flags = {}, int node = 0,
                              const std::vector<std::string>& launcher = {}) const;

  // Runs `juizd token ...` on the store.
  Finished Token(const std::vector<std::string>& arguments) const;
  std::string NewToken(const std::string& name, const std::string& role) const;

  // What the database's own shell prints for `sql`, with no last line break.
  std::string Query(const std::string& sql) const;

  // Writes a package whose answers are a + b + `offset`: the sample "1 2", and the secret tests
  // "20 22" and "31337 1". Gives its path.
  std::string WriteSum(int offset = 0) const;
  // Imports it as "sum".
  void ImportSum(const TestServer& server, int offset = 0) const;

 private:
  const TempDir folder_;
  std::optional<TestPostgres> postgres_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_SUPPORT_CONTEST_H_
