#include <sys/stat.h>

#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "services/base/status.h"
#include "tests/runner/program/fixture.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

// A language whose tool the test installs. The tool is the shell under another name.
constexpr char kShellLanguage[] = R"yaml(
shell:
  name: Shell
  extensions: [.sh]
  tools: [juiz-test-shell]
  places: [PLACES]
  package: test-shell
  version: ["{tool}", -c, "echo $INSTALLED"]
  run: ["{tool}", "{main}"]
  self_test: read a b; echo $((a + b))
)yaml";

class ToolchainTest : public ProgramTest {
 protected:
  ~ToolchainTest() override {
    for (const auto& [name, value] : saved_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  void SetUp() override {
    SetVariable("HOME", home_);
    for (const char* name : {"PYENV_VERSION", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"}) {
      SetVariable(name, "");
    }
    Must(WriteFile(home_ / "secret", "the answer"));
    Define("");
  }

  void Define(const std::string& places, const std::string& more = "") {
    Reopen(absl::StrReplaceAll(kShellLanguage, {{"PLACES", places}}) + more, OwnCache());
  }

  void SetVariable(const std::string& name, const std::string& value) {
    const char* old = std::getenv(name.c_str());
    saved_.try_emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
    setenv(name.c_str(), value.c_str(), 1);
  }

  void WriteScript(const fs::path& path, const std::string& text) {
    Must(WriteFile(home_ / path, "#!/bin/sh\n" + text));
    for (fs::path part = home_ / path; part != folder_.path(); part = part.parent_path()) {
      chmod(part.c_str(), 0755);
    }
  }

  void Install(const fs::path& folder, const std::string& version) {
    WriteScript(folder / "juiz-test-shell", "INSTALLED=" + version + " exec /bin/sh \"$@\"");
  }

  // The version, if a program runs and cannot see the home folder's secret.
  std::string Found() {
    const auto compiled =
        TryCompile("shell", {{"", Content("cat " + (home_ / "secret").native() + "; echo ran")}});
    if (!compiled.ok())
      return compiled.status().ToString(absl::StatusToStringMode::kWithNoExtraData);
    EXPECT_EQ(Output(*compiled), "ran\n");
    return compiled->toolchain;
  }

  const fs::path home_ = folder_.path() / "home";
  std::map<std::string, std::optional<std::string>> saved_;
};

TEST_F(ToolchainTest, AMissingOneNamesItsPackageAndIsNoticedOnceInstalled) {
  Define("~/bin");
  EXPECT_EQ(Found(),
            "FAILED_PRECONDITION: Shell is unavailable (apt install test-shell): juiz-test-shell "
            "was not found");
  Install("bin", "1.0");
  EXPECT_EQ(Found(), "1.0");
  Install("bin", "1.0.1");
  EXPECT_EQ(Found(), "1.0.1");
}

TEST_F(ToolchainTest, FollowsPyenvsChoice) {
  WriteScript(".pyenv/shims/juiz-test-shell", "exit 1");
  for (const std::string version : {"3.9.1", "3.11.2", "3.11.10"}) {
    Install(".pyenv/versions/" + version + "/bin", version);
  }
  SetVariable("PATH", home_ / ".pyenv/shims");
  Must(WriteFile(home_ / ".pyenv/version", "3.9.1\n"));
  EXPECT_EQ(Found(), "3.9.1");
  SetVariable("PYENV_VERSION", "3.11");
  EXPECT_EQ(Found(), "3.11.10");
}

TEST_F(ToolchainTest, OnlyPyenvsShimsFollowItsVariable) {
  SetVariable("PYENV_VERSION", "2");
  Install("tools/shims", "plain");
  SetVariable("PATH", home_ / "tools/shims");
  EXPECT_EQ(Found(), "plain");

  WriteScript(".rbenv/shims/juiz-test-shell", "exit 1");
  for (const std::string version : {"1", "2"})
    Install(".rbenv/versions/" + version + "/bin", version);
  Must(WriteFile(home_ / ".rbenv/version", "1\n"));
  SetVariable("PATH", home_ / ".rbenv/shims");
  EXPECT_EQ(Found(), "1");
}

TEST_F(ToolchainTest, ShowsTheMountsAndThePartsOfItsHomeThatALanguageNames) {
  Install("sdk/v1/bin", "1");
  for (const char* path : {"sdk/v1/pkg/a", "sdk/v1/tests/a", "site-1/a", "site-2/a", "other/a"}) {
    WriteScript(path, "");
  }
  fs::create_symlink("nowhere", home_ / "site-3");
  const auto seen = [&](const std::string& keys) {
    Define("~/sdk/*/bin", keys);
    return Output(
        Compile("shell", "",
                "cd " + home_.native() +
                    "; grep -ls '' site-1/a site-2/a other/a sdk/v1/pkg/a sdk/v1/tests/a; true"));
  };
  EXPECT_EQ(seen(""), "");
  EXPECT_EQ(seen("  mounts: [~/site-*, /no/such/path]\n  home_parts: [pkg]"),
            "site-1/a\nsite-2/a\nsdk/v1/pkg/a\n");
}

TEST_F(ToolchainTest, ANativeProgramSeesItsLanguagesMounts) {
  WriteScript("site/a", "");
  Reopen("c: {mounts: [~/site]}", OwnCache());
  const std::string path = home_ / "site/a";
  EXPECT_EQ(
      Output(Compile("c", "",
                     "#include <unistd.h>\nint main() { return access(\"" + path + "\", R_OK); }")),
      "");
}

TEST_F(ProgramTest, ALanguageSetsHowManyProcessesARunMayHave) {
  const auto children = [&](const std::string& keys) {
    Reopen(keys);
    return Output(Compile("c", "", R"(
      #include <stdio.h>
      #include <unistd.h>
      int main() {
        int count = 0;
        for (int child; count < 80 && (child = fork()) >= 0; ++count) {
          if (child == 0) return pause();
        }
        printf("%d", count);
      })"));
  };
  EXPECT_EQ(children(""), "63");
  EXPECT_EQ(children("c: {processes: 5}"), "4");
  EXPECT_EQ(children("c: {processes: 100}"), "80");
}

TEST_F(ProgramTest, ChoosingACpuSucceedsAndChangesNothing) {
  EXPECT_EQ(Output(Compile("c", "", R"(
      #define _GNU_SOURCE
      #include <sched.h>
      #include <stdio.h>
      int main() {
        cpu_set_t before, after, one = {};
        sched_getaffinity(0, sizeof before, &before);
        CPU_SET(sched_getcpu(), &one);
        const int result = sched_setaffinity(0, sizeof one, &one);
        sched_getaffinity(0, sizeof after, &after);
        printf("%d %d", result, CPU_EQUAL(&before, &after));
      })")),
            "0 1");
}

TEST_F(ProgramTest, ACommandCanNameItsWorkingFolder) {
  Reopen("bash: {run_environment: ['FILE={work}/a']}");
  EXPECT_EQ(Output(Compile("bash", "", "echo here > a; cd /; cat $FILE")), "here\n");
}

TEST_F(ProgramTest, AWholeEntryThatNamesNoMountsCanRunAJvm) {
  Reopen(R"yaml(
    jvm:
      extensions: [.java]
      tools: [java]
      run: ["{tool}", -XX:+UseSerialGC, -Xmx64m, "{main}"]
      self_test: |
        class A {
          public static void main(String[] words) throws Exception {
            java.security.MessageDigest.getInstance("SHA-256");
            System.out.print(java.security.Security.getProperty("keystore.type") == null ? 0 : 42);
          }
        })yaml");
  EXPECT_EQ(toolchains_->Compile(*Must(languages_->Choose("jvm", "")), {}, {}).status(),
            absl::OkStatus());
}

TEST_F(ToolchainTest, TheCauseOfAFailedSelfTestIsOneLine) {
  Define("~/bin");
  WriteScript("bin/juiz-test-shell", "echo broken >&2; exit 3");
  const absl::Status status = TryCompile("shell", {{}}).status();
  EXPECT_THAT(status.ToString(), HasSubstr("\nbroken"));
  EXPECT_THAT(FactOf(status, kCauseKey),
              AllOf(StartsWith("Shell is unavailable"), testing::EndsWith("status 3")));
}

TEST_F(ToolchainTest, FollowsRustupsChoice) {
  WriteScript(".cargo/bin/rustup", "exit 1");
  fs::create_hard_link(home_ / ".cargo/bin/rustup", home_ / ".cargo/bin/juiz-test-shell");
  Install(".rustup/toolchains/beta-host/bin", "beta");
  Install(".rustup/toolchains/stable-host/bin", "stable");
  Must(WriteFile(home_ / ".rustup/settings.toml", "default_toolchain = \"beta-host\"\n"));
  SetVariable("PATH", home_ / ".cargo/bin");
  EXPECT_EQ(Found(), "beta");
}

TEST_F(ToolchainTest, TakesTheNewestThatPassesItsSelfTest) {
  Define("~/.nvm/versions/*/bin");
  WriteScript(".nvm/versions/v22/bin/juiz-test-shell", "echo 41");
  EXPECT_THAT(Found(), HasSubstr("failed its self-test: it gave \"41"));
  Install(".nvm/versions/v9/bin", "9");
  Install(".nvm/versions/v20/bin", "20");
  EXPECT_EQ(Found(), "20");
}

TEST_F(ToolchainTest, ListsWhatIsAvailableWithItsAllowances) {
  Install("bin", "1.0");
  std::string others = "  time_factor: 2\n  extra_seconds: 0.5\n  extra_memory_mib: 8\n";
  for (const Language& language : languages_->supported()) {
    if (language.id != "shell") others += language.id + ": off\n";
  }
  Define("~/bin", others + "absent: {like: shell, places: []}");
  std::vector<LanguageStatus> list;
  for (const Language& language : languages_->supported()) {
    const std::string version = toolchains_->Version(language);
    list.push_back(toolchains_->Test(language));
    EXPECT_EQ(list.back().version, version);
  }
  ASSERT_EQ(list.size(), 2);
  EXPECT_TRUE(list[0].available);
  EXPECT_EQ(list[0].version, "1.0");
  EXPECT_EQ(list[0].allowances.time_factor, 2);
  EXPECT_FALSE(list[1].available);
  EXPECT_THAT(list[1].reason, HasSubstr("test-shell"));

  const Compilation spins = Compile("", "a.sh", "while :; do :; done");
  const Limits limits = {absl::Seconds(0.05), 16 * kMiB};
  EXPECT_EQ(spins.program->Allowed(limits).memory_bytes, 24 * kMiB);
  EXPECT_GE(Judge(spins, {}, limits).cpu_time, absl::Seconds(0.6));
}

TEST_F(ProgramTest, OldStyleCCompilesAndACharIsSignedWithEveryCompiler) {
  EXPECT_EQ(Output(Compile("c", "a.c", R"(
    none(x) { return; }
    main() { int* p = 0L + 1; char* q = p; none(q); printf("%d", (char)200); })")),
            "-56");
  EXPECT_EQ(Output(Compile("cpp", "a.cpp",
                           "#include <cstdio>\nint main() { std::printf(\"%d\", char(200)); }")),
            "-56");
}

TEST_F(ProgramTest, FlagsFollowTheToolchainsVersion) {
  Reopen("c: {flags_from_version: {1: [-DOLD=7], 999: [-DOLD=8]}}");
  EXPECT_EQ(Output(Compile("c", "a.c", "#include <stdio.h>\nint main() { printf(\"%d\", OLD); }")),
            "7");
}

TEST_F(ProgramTest, ChoosesByIdOrExtension) {
  for (const auto& [name, id] : std::map<std::string, std::string>{
           {"a.c", "c"}, {"a.C", "cpp"}, {"a.py", "python"}, {"A.PAS", "pascal"}}) {
    EXPECT_EQ(Must(languages_->Choose("", name))->id, id);
  }
  EXPECT_EQ(Must(languages_->Choose("pypy", "a.c"))->id, "pypy");
  EXPECT_THAT(languages_->Choose("", "a.txt").status().ToString(),
              AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr("a.txt"), HasSubstr("rust (.rs)")));
  EXPECT_THAT(languages_->Choose("swift", "a.c").status().ToString(), HasSubstr("\"swift\""));
}

TEST_F(ProgramTest, AMistakeInTheOperatorsFileIsNamed) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"c:\n  time_facter: 2", ":2: c: unknown key \"time_facter\""},
           {"c: {time_factor: 0}", "c: time_factor: must be from"},
           {"c: {flags: -O3}", "c: flags: the value has the wrong type"},
           {"d: {like: e}", "d: like: there is no such language"},
           {"own: {name: Own}", "own: needs extensions"},
           {"c: [", "languages.yaml:"}}) {
    EXPECT_THAT([&] { Reopen(text); }, testing::ThrowsMessage<std::exception>(HasSubstr(message)));
  }
  Reopen("\xEF\xBB\xBF\x63:\r\n  time_factor: 3\r\n");
  EXPECT_EQ(languages_->supported()[0].allowances.time_factor, 3);
}

TEST_F(ProgramTest, AWholeEntryTakesNothingFromABuiltInOneOfItsId) {
  Reopen("c: {extensions: [.c], tools: [bash], run: ['{tool}', '{main}'], self_test: echo 42}");
  EXPECT_EQ(Output(Compile("c", "a.c", "echo no compiler")), "no compiler\n");
}

TEST_F(ProgramTest, TheCacheKeyHasEveryFileAndTheFlags) {
  const auto compile = [&](const std::string& name, const std::string& header) {
    return Must(
        TryCompile("c", {{"a.c", Content("#include \"lib/a.h\"\n#include <stdio.h>\n"
                                         "int f(); int main() { printf(\"%d\", A + B + f()); }")},
                         {"-f.c", Content("int f() { return 100; }")},
                         {name, Content(header)}}));
  };
  Reopen("c: {flags: [-DB=10]}", OwnCache());
  EXPECT_FALSE(compile("lib/a.h", "#define A 1").cached);
  Reopen("c: {flags: [-DB=10]}", OwnCache());
  EXPECT_TRUE(compile("lib/a.h", "#define A 1").cached);
  EXPECT_EQ(Output(compile("lib/a.h", "#define A 1")), "111");
  EXPECT_EQ(Output(compile("lib/a.h", "#define A 2")), "112");
  EXPECT_EQ(compile("lib/b.h", "#define A 1").program, nullptr);
  EXPECT_THAT(compile("../a.h", "").log, HasSubstr("cannot name a source file"));
  EXPECT_THAT(compile("-f.c/a.h", "").log, HasSubstr("cannot name a source file"));
  Reopen("c: {flags: [-DB=20]}", OwnCache());
  EXPECT_EQ(Output(compile("lib/a.h", "#define A 1")), "121");
}

TEST_F(ProgramTest, UnusableSourcesAreRefusedWithTheCause) {
  EXPECT_THAT(Output(Compile("", "a.c", std::string("\xFF\xFEi\0n\0t\0", 8))),
              AllOf(StartsWith("VERDICT_COMPILE_ERROR"), HasSubstr("\"a.c\" is saved as UTF-16")));
  EXPECT_THAT(Compile("", "a.c", std::string(kMaxSourceBytes + 1, ' ')).log,
              HasSubstr("over the limit of 16 MiB"));
  std::string errors;
  for (int i = 0; i < 2000; ++i) errors += "#error \x1b[2J\n";
  const std::string log = Compile("", "a.c", errors).log;
  EXPECT_THAT(log, AllOf(StartsWith("a.c:1:"), HasSubstr("left out"), Not(HasSubstr("\x1b"))));
  EXPECT_LT(log.size(), 32 * kKiB);
}

TEST_F(ProgramTest, TheJudgesFailureIsNoCompileError) {
  Reopen("", OwnCache());
  ASSERT_EQ(Missing("c"), "");
  fs::remove_all(OwnCache());
  Must(WriteFile(OwnCache(), "a file, where the folder should be"));
  EXPECT_TRUE(absl::IsInternal(TryCompile("c", {{"", Content("int main() {}")}}).status()));
  fs::remove(OwnCache());
  EXPECT_EQ(Output(Compile("c", "", "int main() {}")), "");
}

TEST_F(ProgramTest, NothingOfTheHostIsSeenOrChanged) {
  const std::string secret = folder_.path() / "answer";
  Must(WriteFile(secret, "#error the answer\n"));
  chmod(folder_.path().c_str(), 0755);
  chmod(secret.c_str(), 0644);
  setenv("JUIZ_TEST_SECRET", "the answer", 1);
  const absl::Cleanup unset = [] { unsetenv("JUIZ_TEST_SECRET"); };
  EXPECT_THAT(Compile("c", "", "#include \"" + secret + "\"\n").log,
              AllOf(HasSubstr(sandbox_->mode() == SandboxMode::kLandlock ? "Permission denied"
                                                                         : "No such file"),
                    Not(HasSubstr("the answer"))));
  const Compilation prying = Compile("c", "", R"(
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/stat.h>
    int main(int count, char** words) {
      char path[4096];
      scanf("%s", path);
      printf("%d %d %d %d", !fopen(path, "r"), !getenv("JUIZ_TEST_SECRET"),
             chmod(words[0], 0777) < 0, !fopen("/program/new", "w"));
    })");
  EXPECT_EQ(Output(prying, secret), "1 1 1 1");
}

TEST_F(ProgramTest, APreparationIsBuiltOnceOnlyWhenWantedAndCannotBeChanged) {
  const auto define = [&](const std::string& command, const std::string& only_for) {
    Reopen(absl::StrReplaceAll(R"yaml(
      stamped:
        extensions: [.sh]
        tools: [sh]
        prepare: {command: [/bin/sh, -c, "COMMAND"], keep: [stamp], only_for: "ONLY_FOR"}
        compile: [/bin/sh, -c, "echo x >> {prepared}/stamp; cat {prepared}/stamp; true"]
        compile_seconds: 1
        keep: [.]
        run: ["{tool}", "{main}"]
        self_test: echo 42)yaml",
                               {{"COMMAND", command}, {"ONLY_FOR", only_for}}),
           OwnCache());
  };
  define("sleep 3.2; echo made $(date +%N) > stamp", "wanted");
  EXPECT_THAT(Compile("stamped", "", "# 1").log, Not(HasSubstr("made")));
  const std::string first = Compile("stamped", "", "# wanted 1").log;
  EXPECT_THAT(first, AllOf(HasSubstr("made"), HasSubstr("cannot create")));
  EXPECT_THAT(Compile("stamped", "", "# wanted 2").log,
              testing::EndsWith(first.substr(first.find("made"))));

  define("false", "wanted");
  EXPECT_NE(Compile("stamped", "", "# wanted").program, nullptr);
  define("false", "");
  EXPECT_THAT(TryCompile("stamped", {{}}).status().ToString(), HasSubstr("cannot prepare"));
}

TEST_F(ProgramTest, ThePrecompiledHeaderIsUsedButChangesNothing) {
  const std::string header = "#include <bits/stdc++.h>\n";
  // -H marks a precompiled header that it uses with "!".
  Reopen(R"(cpp: {compile: ["{tool}", "{flags}", "-I{prepared}", -H, -o, solution, "{sources}"]})");
  const Compilation twice = Compile("cpp", "", header + header + "int main() { std::cout << 1; }");
  const std::string root = sandbox_->mode() == SandboxMode::kLandlock ? "[^\n]*" : "";
  EXPECT_THAT(twice.log, testing::ContainsRegex("^! " + root + "/prepared/bits/stdc\\+\\+.h.gch"));
  EXPECT_EQ(Output(twice), "1");
  EXPECT_THAT(
      Compile("cpp", "", "#pragma GCC optimize(\"O3\")\n" + header + "#error stop").log,
      testing::ContainsRegex("^\\. " + root + "/prepared/bits/stdc\\+\\+.h\n\\.\\. /usr/include"));

  Reopen("");
  EXPECT_THAT(Output(Compile("cpp", "",
                             "#define _GLIBCXX_DEBUG\n" + header +
                                 "int main() { return std::vector<int>(1)[1]; }")),
              HasSubstr("out-of-bounds"));
  EXPECT_EQ(Output(Compile("cpp", "", "#define NDEBUG\n" + header + "int main() { assert(0); }")),
            "");
  EXPECT_EQ(Compile("cpp", "", "// bits/stdc++.h\nint main() { std::vector<int> v; }").program,
            nullptr);
}

}  // namespace
}  // namespace juiz
