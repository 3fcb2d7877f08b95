#ifndef JUIZ_TESTS_KINDS_FIXTURE_H_
#define JUIZ_TESTS_KINDS_FIXTURE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/e2e/fixture.h"

namespace juiz {

// A package in a folder, and a server that has a single slot.
class KindTest : public WithFiles {
 protected:
  using Files = std::map<std::string, std::string>;

  // Adds files to the package, or replaces them.
  void Put(const Files& files) const {
    for (const auto& [name, bytes] : files) Write("package/" + name, bytes);
  }

  // Packs a folder's files, which lie at the top of the zip.
  std::string Zip(const std::string& folder, const std::string& archive) const {
    EXPECT_EQ(RunProgram({"/bin/sh", "-c", R"(cd "$0" && python3 -m zipfile -c "$1" *)",
                          Path(folder), Path(archive)})
                  .status,
              0);
    return Path(archive);
  }

  Finished Juiz(const std::string& command, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {command, Path("package")});
    return server_->Juiz(arguments);
  }

  // Such as "ACCEPTED WRONG_ANSWER: 40", with the verdicts of the tests and the score. `last_` has
  // the rest.
  std::string Evaluate(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Finished run = Juiz("test", arguments);
    last_.emplace(run);
    if (!last_->summary.contains("score")) return run.err;
    return absl::StrCat(absl::StrJoin(last_->verdicts, " "), ": ",
                        last_->summary["score"].get<double>());
  }
  std::string Judge(const std::string& source, const std::string& name = "solution.sh") {
    return Evaluate({"--source", Write(name, source)});
  }

  std::string Message(size_t test = 0) const { return last_.value().messages.at(test); }
  const nlohmann::json& Summary() const { return last_.value().summary; }

  // What `juiz verify` printed. It must end with this status.
  std::string Verify(int status = 0) const {
    const Finished run = Juiz("verify");
    EXPECT_EQ(run.status, status) << run.out << run.err;
    return run.out;
  }

  void Restart(const std::vector<std::string>& launcher) { server_.emplace(Flags(), launcher); }

  static std::vector<std::string> Flags() { return {"--data", SharedDataFolder(), "--slots", "1"}; }

  std::optional<TestServer> server_{Flags()};
  std::optional<JsonReport> last_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_KINDS_FIXTURE_H_
