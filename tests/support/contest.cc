#include "tests/support/contest.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

std::string Printed(const Finished& run) {
  if (run.status != 0) throw std::runtime_error(run.out + run.err);
  return std::string(absl::StripTrailingAsciiWhitespace(run.out));
}

}  // namespace

Contest::Contest(bool on_postgres, std::vector<std::string> settings)
    : folder_(Must(TempDir::Create())) {
  if (on_postgres) postgres_.emplace(std::move(settings));
  Must(MakeFolders(folder() / "no-plugins"));
}

std::filesystem::path Contest::DataOf(int node) const {
  return folder() / absl::StrCat("data-", postgres_ ? node : 0);
}

std::unique_ptr<Contest::Node> Contest::Start(std::vector<std::string> flags, int node,
                                              const std::vector<std::string>& launcher) const {
  const auto default_to = [&](const std::string& flag, const std::string& value) {
    if (std::ranges::count(flags, flag) == 0) flags.insert(flags.end(), {flag, value});
  };
  default_to("--data", DataOf(node));
  default_to("--plugins", folder() / "no-plugins");
  if (postgres_) default_to("--database", postgres_->url());
  return std::make_unique<Node>(flags, launcher);
}

Finished Contest::Token(const std::vector<std::string>& arguments) const {
  std::vector<std::string> argv = {InstallRoot() / "bin/juizd", "token"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  argv.insert(argv.end(), {"--data", DataOf(0)});
  if (postgres_) argv.insert(argv.end(), {"--database", postgres_->url()});
  return RunProgram(argv);
}

std::string Contest::NewToken(const std::string& name, const std::string& role) const {
  return Printed(Token({"add", name, "--role", role}));
}

std::string Contest::Query(const std::string& sql) const {
  if (postgres_) return TestPostgres::Query(postgres_->url(), sql);
  return Printed(
      RunProgram({"sqlite3", "-cmd", ".timeout 60000", DataOf(0) / "store/juiz.db", sql}));
}

std::string Contest::WriteSum(int offset) const {
  const std::filesystem::path package = folder() / "sum";
  Must(WriteFile(package / "problem.yaml",
                 "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 5}\n"));
  for (const auto& [name, a, b] : {std::tuple("sample/1", 1, 2),
                                   {"secret/hidden-one", 20, 22},
                                   {"secret/hidden-two", 31337, 1}}) {
    Must(WriteFile(package / absl::StrCat("data/", name, ".in"), absl::StrCat(a, " ", b, "\n")));
    Must(WriteFile(package / absl::StrCat("data/", name, ".ans"),
                   absl::StrCat(a + b + offset, "\n")));
  }
  return package;
}

void Contest::ImportSum(const TestServer& server, int offset) const {
  Printed(server.Juiz({"import", WriteSum(offset)}));
}

}  // namespace juiz
