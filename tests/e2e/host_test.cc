// A server on hosts that refuse namespaces, or every way of confining, and one that has just
// started.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/e2e/fixture.h"
#include "tests/support/http.h"
#include "tests/support/platform.h"

namespace juiz {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using Words = std::vector<std::string>;

constexpr char kPythonRequest[] = R"j({"language_id": 71, "source_code": "print(6 * 7)"})j";

class Host : public WithFiles {
 protected:
  // Only Python is left, so that `juiz doctor` is quick.
  Words Flags(Words flags = {}) const {
    std::string others;
    for (const std::string id :
         {"bash", "c", "cpp", "go", "java", "javascript", "pascal", "pypy", "rust"})
      others += id + ": off\n";
    flags.insert(flags.end(), {"--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--languages",
                               Write("languages.yaml", others)});
    return flags;
  }

  static std::string SandboxModeOf(const TestServer& server) {
    return Json::parse(server.Juiz({"doctor", "--json"}).out).at("sandboxMode");
  }

  static std::string PythonOutput(const TestServer& server) {
    HttpClient client(AddressOf(server, "API"));
    const Json judged = Json::parse(client.Call("/submissions?wait=true", kPythonRequest));
    return judged.contains("stdout") ? judged["stdout"].get<std::string>() : judged.dump();
  }
};

TEST_F(Host, UsesTheSandboxThatIsNamed) {
  const TestServer usual(Flags());
  EXPECT_EQ(SandboxModeOf(usual), "SANDBOX_MODE_NAMESPACES");
  const TestServer named(Flags({"--sandbox", "landlock"}));
  EXPECT_EQ(SandboxModeOf(named), "SANDBOX_MODE_LANDLOCK");
  EXPECT_THAT(named.Juiz({"doctor"}).out, HasSubstr("Landlock (ABI "));
  EXPECT_EQ(PythonOutput(named), "42\n");
}

TEST_F(Host, ALoopbackServerFallsBackByItself) {
  const TestServer server(Flags(), WithoutNamespaces());
  EXPECT_EQ(SandboxModeOf(server), "SANDBOX_MODE_LANDLOCK");
  EXPECT_THAT(server.Juiz({"doctor"}).out, HasSubstr("since namespaces are refused"));
  EXPECT_EQ(PythonOutput(server), "42\n");
  EXPECT_EQ(HttpClient(AddressOf(server, "metrics")).Call("/health"), "serving\n");

  const TestServer strict(Flags({"--sandbox", "namespaces"}), WithoutNamespaces());
  EXPECT_EQ(SandboxModeOf(strict), "SANDBOX_MODE_NONE");
}

TEST_F(Host, APrivateServerFallsBackUnlessItIsToldNotTo) {
  Words command = WithoutNamespaces();
  command.insert(command.end(),
                 {InstallRoot() / "bin/juiz", "test", "bits", WriteTests({{"10 3\n", "504\n"}}),
                  "--source", Write("a.py", "print(504)"), "--data", Path("data")});
  EXPECT_THAT(RunProgram(command).out, HasSubstr("1 of 1 accepted"));
  command.insert(command.end(), {"--sandbox", "namespaces"});
  EXPECT_THAT(RunProgram(command).err,
              AllOf(HasSubstr("cannot be confined"), HasSubstr("--sandbox landlock")));
}

TEST_F(Host, AServerBeyondLoopbackUsesLandlockOnlyWhenItIsNamed) {
  // In a network of its own, every address is this test's alone.
  Words launcher = {"unshare", "--user", "--map-root-user", "--net"};
  std::ranges::copy(WithoutNamespaces(), std::back_inserter(launcher));
  Words flags = {
      "--listen",    "unix:" + Path("socket"), "--http", "0.0.0.0:0", "--insecure", "--languages",
      Flags().back()};
  {
    const TestServer automatic(flags, launcher);
    EXPECT_EQ(SandboxModeOf(automatic), "SANDBOX_MODE_NONE");
    EXPECT_THAT(automatic.Log(), HasSubstr("--sandbox landlock"));
  }
  flags.insert(flags.end(), {"--sandbox", "landlock"});
  EXPECT_EQ(SandboxModeOf(TestServer(flags, launcher)), "SANDBOX_MODE_LANDLOCK");
}

TEST_F(Host, AServerThatCanConfineNothingSaysSoEverywhere) {
  const TestServer server(Flags(), WithoutConfinement());
  HttpClient metrics(AddressOf(server, "metrics"));
  EXPECT_EQ(metrics.Call("/health"), "programs cannot be confined here\n");
  EXPECT_EQ(metrics.status(), 503);

  HttpClient api(AddressOf(server, "API"));
  for (const auto& [path, body] :
       {std::pair<std::string, std::string>{"/languages", ""},
        {"/submissions", kPythonRequest},
        {"/submissions/batch", absl::StrCat("{\"submissions\": [", kPythonRequest, "]}")}}) {
    EXPECT_THAT(api.Call(path, body), HasSubstr("can confine programs")) << path;
    EXPECT_EQ(api.status(), 503) << path;
  }
  EXPECT_EQ(Json::parse(api.Call("/workers")).at(0).at("available"), 0);

  const std::string source = Write("a.py", "print(504)");
  EXPECT_THAT(server.Juiz({"test", "bits", "--source", source}).err,
              HasSubstr("cannot be confined"));
  const Finished submitted = server.Juiz({"submit", "bits", source, "--no-wait"});
  EXPECT_THAT(submitted.out + submitted.err, HasSubstr("no running server can confine programs"));
  EXPECT_EQ(server.Juiz({"doctor"}).status, 1);
  EXPECT_FALSE(Platform(server.address()).IsHealthy());
}

TEST_F(Host, AServerWithNoSlotsNeedsNoSandbox) {
  const TestServer server(Flags({"--slots", "0"}), WithoutConfinement());
  EXPECT_EQ(HttpClient(AddressOf(server, "metrics")).Call("/health"), "serving\n");
}

TEST_F(Host, NoLanguageIsTestedBeforeItIsNeeded) {
  // If this self-test ran, it would hold the only slot for longer than the client waits.
  const TestServer server(
      {"--http", "127.0.0.1:0", "--slots", "1", "--languages",
       Write("slow.yaml",
             "bash: {compile: [/bin/sleep, '600'], keep: [.], compile_seconds: 600, "
             "platforms: {judge0: [46]}}")});
  HttpClient client(AddressOf(server, "API"));
  EXPECT_THAT(client.Call("/languages"), HasSubstr("\"id\":46"));
  EXPECT_EQ(PythonOutput(server), "42\n");
}

TEST_F(Host, ALanguageThatFailsItsSelfTestIsRefusedAndLeavesTheList) {
  const TestServer server(
      {"--http", "127.0.0.1:0", "--languages",
       Write("broken.yaml", "bash: {self_test: echo 41, platforms: {judge0: [46]}}")});
  HttpClient client(AddressOf(server, "API"));
  EXPECT_THAT(client.Call("/submissions", R"({"language_id": 46, "source_code": "echo"})"),
              HasSubstr("is not installed"));
  EXPECT_EQ(client.status(), 422);
  EXPECT_TRUE(
      Eventually([&] { return !absl::StrContains(client.Call("/languages"), "\"id\":46"); }));
}

}  // namespace
}  // namespace juiz
