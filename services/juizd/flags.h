// The command line of `juizd`, and its configuration file.

#ifndef JUIZ_SERVICES_JUIZD_FLAGS_H_
#define JUIZ_SERVICES_JUIZD_FLAGS_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace juiz {

struct Flags {
  enum class Command { kServe, kAddToken, kListTokens, kRevokeToken, kMigrate };

  Command command = Command::kServe;
  std::string data;
  std::string database;

  std::string listen = "127.0.0.1:50051";
  std::string tls_cert;
  std::string tls_key;
  bool insecure = false;
  std::string metrics;
  std::string http;
  std::vector<std::string> http_origins;
  double drain_seconds = 30;

  std::vector<std::string> plugins;
  std::string languages;
  int slots = 1;
  int caller_slots = 0;
  int cache_mib = 2048;
  int spare_mib = 4096;
  std::string sandbox = "auto";
  bool no_cgroups = false;
  std::vector<std::string> python_modules;
  bool no_started_python = false;

  double lease_seconds = 15;
  double expiry_seconds = 3600;
  double keep_days = 0;
  int64_t queue_limit = 100'000;
  int storage_mib = 10'240;
  bool no_own_tests = false;
  bool compiler_options = false;

  std::vector<std::string> webhook_hosts;
  std::string webhook_secret_file;

  std::string domjudge;
  std::string domjudge_user;
  std::string domjudge_name;
  std::string domjudge_password_file;
  std::string dmoj;
  bool dmoj_tls = false;
  std::string dmoj_name;
  std::string dmoj_key_file;
  std::vector<std::string> dmoj_problems;
  std::string platform_ca;
  int platform_seconds = 60;

  std::string token_name;
  std::string role;
  std::string feedback = "full";
};

// The flags or, once help or an error has been printed, the exit status.
std::variant<Flags, int> ParseFlags(int argc, char** argv);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_FLAGS_H_
