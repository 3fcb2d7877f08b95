#ifndef JUIZ_TESTS_RUNNER_PROGRAM_FIXTURE_H_
#define JUIZ_TESTS_RUNNER_PROGRAM_FIXTURE_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "services/runner/program/invocation.h"
#include "services/runner/program/toolchains.h"
#include "tests/support/support.h"

namespace juiz {

inline std::string ReadProgram(const std::string& name) {
  return Must(ReadFile(SourceRoot() / "tests/programs" / name));
}

class ProgramTest : public testing::Test {
 protected:
  ProgramTest() { Reopen(""); }

  // Tests share one cache, so that each self-test and preparation runs once for the suite.
  void Reopen(const std::string& operator_text,
              const std::filesystem::path& cache = InstallRoot() / "test-cache") {
    const std::filesystem::path file = folder_.path() / "languages.yaml";
    Must(WriteFile(file, operator_text));
    auto languages = std::make_unique<LanguageRegistry>(Must(LanguageRegistry::Load(file)));
    toolchains_.reset();
    languages_ = std::move(languages);
    toolchains_ = std::make_unique<Toolchains>(
        *languages_, Toolchains::Options{*sandbox_, cache, folder_.path()});
  }

  absl::StatusOr<Compilation> TryCompile(const std::string& id,
                                         const std::vector<CodeFile>& files) {
    return toolchains_->Compile(*Must(languages_->Choose(id, files[0].name)), files, {});
  }

  Compilation Compile(const std::string& id, const std::string& name, const std::string& text) {
    return Must(TryCompile(id, {{name, Content(text)}}));
  }

  // A compile error is an outcome too, with the log for its message.
  static Outcome Judge(const Compilation& compilation, const Content& input = {},
                       const Limits& limits = {.time = absl::Seconds(10)}) {
    if (compilation.program == nullptr) return {v1::VERDICT_COMPILE_ERROR, compilation.log};
    Outcome result =
        Invoke(*compilation.program, {.limits = limits, .input = InputFile::Borrow(&input)}, {});
    result.message = result.Explanation();
    return result;
  }

  // The output of a run that ends well, or else what went wrong.
  static std::string Output(const Compilation& compilation, const std::string& input = "") {
    const Outcome outcome = Judge(compilation, Content(input));
    if (outcome.ended_well()) return Must(outcome.output.ReadAll());
    return v1::Verdict_Name(outcome.verdict) + ": " + outcome.message;
  }

  // Why a test of this language must be skipped. In CI, a missing language fails the test instead.
  std::string Missing(const std::string& id, const std::string& name = "") {
    const Language* language = Must(languages_->Choose(id, name));
    const absl::Status status = toolchains_->Compile(*language, {}, {}).status();
    return status.ok() || std::getenv("CI") != nullptr ? "" : std::string(status.message());
  }

  // A cache that no other test, and no earlier run, has filled.
  std::filesystem::path OwnCache() const { return folder_.path() / "cache"; }

  const TempDir folder_ = Must(TempDir::Create());
  const std::unique_ptr<Sandbox> sandbox_ = Must(Sandbox::Open({}));
  std::unique_ptr<LanguageRegistry> languages_;
  std::unique_ptr<Toolchains> toolchains_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_RUNNER_PROGRAM_FIXTURE_H_
