#ifndef JUIZ_TESTS_STORE_PGBOUNCER_H_
#define JUIZ_TESTS_STORE_PGBOUNCER_H_

#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support/postgres.h"
#include "tests/support/support.h"

namespace juiz {

// A real PgBouncer, from Debian's package, on a Unix socket in a temporary folder.
class TestPgBouncer {
 public:
  // `settings` are lines of its configuration file. Its one user is juiz, with the password
  // "right".
  TestPgBouncer(const TestPostgres& postgres, const std::string& settings) {
    const std::string folder = folder_.path();
    Must(WriteFile(folder + "/users", "\"juiz\" \"right\"\n"));
    Must(WriteFile(
        folder + "/ini",
        absl::StrCat("[databases]\npostgres = host=", postgres.socket().parent_path().native(),
                     "\n[pgbouncer]\nlisten_addr =\nunix_socket_dir = ", folder,
                     "\nauth_type = md5\nauth_file = ", folder, "/users\n", settings, "\n")));
    // It refuses to run as root, and must end with the test's process.
    std::vector<std::string> argv = {"setpriv", "--pdeathsig=KILL"};
    if (geteuid() == 0) {
      argv.insert(argv.end(), {"--reuid=65534", "--regid=65534", "--clear-groups"});
      for (const char* name : {"", "/users", "/ini"}) {
        if (chown((folder + name).c_str(), 65534, 65534) != 0) throw std::runtime_error("chown");
      }
    }
    argv.insert(argv.end(), {"/usr/sbin/pgbouncer", folder + "/ini"});
    process_ = Must(Child::Spawn({.argv = argv}));
    if (!Eventually([&] { return std::filesystem::exists(folder + "/.s.PGSQL.6432"); })) {
      throw std::runtime_error("this test needs the package pgbouncer");
    }
  }

  std::string url(const std::string& password = "right") const {
    return absl::StrCat("postgresql://juiz:", password,
                        "@/postgres?port=6432&host=", folder_.path().native());
  }

 private:
  const TempDir folder_ = Must(TempDir::Create());
  std::optional<Child> process_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_STORE_PGBOUNCER_H_
