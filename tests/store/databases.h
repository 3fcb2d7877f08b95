// For tests that both databases must pass.

#ifndef JUIZ_TESTS_STORE_DATABASES_H_
#define JUIZ_TESTS_STORE_DATABASES_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "services/store/postgres.h"
#include "services/store/sqlite.h"
#include "tests/support/postgres.h"
#include "tests/support/support.h"

namespace juiz {

// Gives each test an empty database. Derive a suite from it, and name that suite in
// JUIZ_TEST_ON_BOTH_DATABASES.
class DatabaseTest : public testing::TestWithParam<std::string> {
 protected:
  DatabaseTest() {
    // Whatever the server's defaults, a commit must survive its crash.
    if (OnPostgres())
      postgres_.emplace(std::vector<std::string>{"fsync=off", "synchronous_commit=off"});
    database_ = Connect();
  }

  static bool OnPostgres() { return GetParam() == "Postgres"; }

  std::filesystem::path Folder() const { return temporary_.path() / "store"; }

  // The same database as another process has it: the two share no connection and no lock.
  std::unique_ptr<Database> Connect() const {
    return OnPostgres() ? Must(OpenPostgres(postgres_->url())) : OpenSqlite(Folder() / "juiz.db");
  }

  const TempDir temporary_ = Must(TempDir::Create());
  std::optional<TestPostgres> postgres_;
  std::unique_ptr<Database> database_;
};

// These run one statement in a transaction of its own.
inline absl::StatusOr<int64_t> ReadOne(Database& database, absl::string_view statement,
                                       Sql::Parameters parameters = {}) {
  return database.ReadValue([&](Sql& sql) { return sql.Integer(statement, parameters); });
}

inline absl::Status WriteOne(Database& database, absl::string_view statement,
                             Sql::Parameters parameters = {}) {
  return database.Write([&](Sql& sql) { return sql.Run(statement, parameters); });
}

}  // namespace juiz

#define JUIZ_TEST_ON_BOTH_DATABASES(suite)                                   \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("Sqlite", "Postgres"), \
                           [](const auto& test) { return test.param; })

#endif  // JUIZ_TESTS_STORE_DATABASES_H_
