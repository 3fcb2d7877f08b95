// A run that is forked from a started Python must be just like one that starts its own.

#include <csignal>
#include <map>

#include "absl/strings/str_split.h"
#include "services/runner/program/invocation.h"
#include "tests/runner/program/fixture.h"
#include "tests/support/juiz_process.h"
#include "tests/support/outer_cap.h"

namespace juiz {
namespace {

using testing::HasSubstr;

// True only in a fork, since no program here imports it.
constexpr char kSaysIfForked[] = "import sys\nprint('ctypes' in sys.modules)";

// The parameter says whether the sandbox may use cgroups.
class StartedPython : public ProgramTest, public testing::WithParamInterface<bool> {
 protected:
  std::unique_ptr<Toolchains> Open(const InterpreterOptions& interpreters) {
    return std::make_unique<Toolchains>(
        *languages_, Toolchains::Options{.sandbox = *own_sandbox_,
                                         .cache_folder = InstallRoot() / "test-cache",
                                         .spool_folder = folder_.path(),
                                         .interpreters = interpreters});
  }

  Compilation CompileWith(Toolchains& toolchains, const std::vector<CodeFile>& files) {
    return Must(toolchains.Compile(*languages_->Find("python"), files, {}));
  }

  std::string OutputOf(const std::string& text) {
    return Output(CompileWith(*started_, {{"a.py", Content(text)}}));
  }

  // Makes a virtual environment, and returns its folder of packages.
  std::filesystem::path ActivateEnvironment() {
    EXPECT_EQ(RunProgram({"python3", "-m", "venv", "--without-pip", environment_}).status, 0);
    setenv("VIRTUAL_ENV", environment_.c_str(), 1);
    return std::filesystem::directory_iterator(environment_ / "lib")->path() / "site-packages";
  }
  void TearDown() override { unsetenv("VIRTUAL_ENV"); }

  // The host's id of the interpreter that this test has started.
  static pid_t FindInterpreter() {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      if (ReadFile(entry.path() / "cmdline").value_or("").find("started.py") == std::string::npos)
        continue;
      const pid_t found = std::stoi(entry.path().filename());
      for (pid_t above = found; above > 1;) {
        const std::string status =
            ReadFile(absl::StrCat("/proc/", above, "/status")).value_or("PPid:0");
        above = std::stoi(status.substr(status.find("PPid:") + 5));
        if (above == getpid()) return found;
      }
    }
    return 0;
  }

  const std::filesystem::path environment_ = folder_.path() / "my project/.venv";
  const OuterCap cap_{getpid()};
  const std::unique_ptr<Sandbox> own_sandbox_ = Must(Sandbox::Open({.use_cgroups = GetParam()}));
  std::unique_ptr<Toolchains> started_ = Open({});
};

INSTANTIATE_TEST_SUITE_P(, StartedPython, testing::Bool(),
                         [](const auto& cgroups) { return cgroups.param ? "Cgroups" : "Sampled"; });

TEST_P(StartedPython, EndsEachTrickyProgramAsANewOneDoes) {
  const std::unique_ptr<Toolchains> fresh = Open({.enabled = false});
  ASSERT_EQ(OutputOf(kSaysIfForked), "True\n");
  ASSERT_EQ(Output(CompileWith(*fresh, {{"a.py", Content(kSaysIfForked)}})), "False\n");
  const std::map<std::string, v1::Verdict> verdicts = {
      {"ok", v1::VERDICT_UNCHECKED},
      {"runtime", v1::VERDICT_RUNTIME_ERROR},
      {"time", v1::VERDICT_TIME_LIMIT_EXCEEDED},
      {"memory", v1::VERDICT_MEMORY_LIMIT_EXCEEDED},
      {"output", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}};
  const Words programs = absl::StrSplit(ReadProgram("tricky_python.txt"), "\n=== ");
  ASSERT_GT(programs.size(), 50);
  for (const std::string& program : absl::MakeSpan(programs).subspan(1)) {
    const auto [heading, text] =
        std::pair<std::string, std::string>(absl::StrSplit(program, absl::MaxSplits('\n', 1)));
    SCOPED_TRACE(heading);
    const v1::Verdict verdict = verdicts.at(heading.substr(heading.rfind(' ') + 1));
    const Limits limits{
        .time = absl::Seconds(verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED ? 0.2 : 20),
        .memory_bytes = 128 * kMiB,
        .output_bytes = kMiB};
    const auto run = [&, &source = text](Toolchains& toolchains) {
      return Judge(CompileWith(toolchains, {{"a.py", Content(source)}}), Content("3 4\n5 6\n"),
                   limits);
    };
    const Outcome expected = run(*fresh);
    const Outcome forked = run(*started_);
    EXPECT_EQ(expected.verdict, verdict) << expected.message;
    EXPECT_EQ(forked.verdict, verdict) << forked.message;
    EXPECT_EQ(forked.interpreter_failure, "");
    if (!expected.exited() && expected.ending != v1::Run::ENDING_SIGNALED) continue;
    EXPECT_EQ(forked.exit_code, expected.exit_code);
    EXPECT_EQ(forked.signal, expected.signal);
    EXPECT_EQ(Must(forked.output.ReadAll()), Must(expected.output.ReadAll()));
  }
}

TEST_P(StartedPython, EachRunHasRandomNumbersOfItsOwn) {
  constexpr char kDraws[] = "import random\nprint(random.getrandbits(64))";
  EXPECT_NE(OutputOf(kDraws), OutputOf(kDraws));
}

TEST_P(StartedPython, ATracebackShowsOnlyTheProgram) {
  const std::string said = OutputOf("def f():\n    1 / 0\nf()");
  EXPECT_THAT(said, HasSubstr("a.py\", line 2, in f\n    1 / 0"));
  EXPECT_THAT(said, testing::Not(HasSubstr("started.py")));
}

TEST_P(StartedPython, AProgramsOwnModuleHidesALoadedOne) {
  EXPECT_EQ(Output(CompileWith(*started_, {{"a.py", Content("import heapq\nprint(heapq.mine)")},
                                           {"heapq.py", Content("mine = 7")}})),
            "7\n");
}

TEST_P(StartedPython, NoRunReachesTheInterpreter) {
  ASSERT_EQ(OutputOf(kSaysIfForked), "True\n");
  const pid_t interpreter = FindInterpreter();
  ASSERT_GT(interpreter, 0);
  // The last id is the one that the interpreter has among its runs.
  const std::string status = Must(ReadFile(absl::StrCat("/proc/", interpreter, "/status")));
  const size_t end = status.find('\n', status.find("NSpid:"));
  const std::string id = status.substr(status.rfind('\t', end), end - status.rfind('\t', end));
  EXPECT_EQ(OutputOf("target =" + id + R"py(
import os, resource, signal
attempts = [lambda: os.kill(target, signal.SIGSTOP), lambda: os.kill(target, signal.SIGKILL),
            lambda: resource.prlimit(target, resource.RLIMIT_NOFILE, (5, 5)),
            lambda: os.chroot('.'), lambda: os.setpgid(target, 0)]
for name in 'mem', 'environ', 'fd/4', 'root/usr/bin/env':
    attempts.append(lambda name=name: open(f'/proc/{target}/{name}', 'rb'))
attempts.append(lambda: open(f'/proc/{target}/mem', 'r+b'))
for number, attempt in enumerate(attempts):
    try:
        attempt()
        print(number)
    except OSError:
        pass
)py"),
            "");
  // These end a run's own processes, and only those.
  OutputOf("import os\nos.kill(0, 9)");
  OutputOf("import os, time\nif os.fork() == 0: time.sleep(30)");
  EXPECT_EQ(OutputOf(kSaysIfForked), "True\n");
  EXPECT_EQ(FindInterpreter(), interpreter);
}

TEST_P(StartedPython, ARunSeesNothingOfAnEarlierOne) {
  const std::string earlier = OutputOf(R"py(
import os
secret = 'fifty' + 'nine'
for folder in '.', os.environ['TMPDIR']: open(folder + '/left', 'w').write(secret)
print(os.path.realpath(__file__), end='')
)py");
  EXPECT_EQ(OutputOf("earlier = '" + earlier + R"py('
import ctypes, os, re
print(os.listdir(), os.listdir(os.environ['TMPDIR']))
try:
    print(open(earlier).read() != open(__file__).read())
except OSError:
    print(False)
mark = re.compile(b'fifty[n]ine')
for line in list(open('/proc/self/maps')):
    span, mode, *rest = line.split()
    start, end = (int(address, 16) for address in span.split('-'))
    if mode == 'rw-p' and mark.search((ctypes.c_char * (end - start)).from_address(start)):
        print(line)
)py"),
            "[] []\nFalse\n");
}

TEST_P(StartedPython, ARunReadsOnlyWhatANewOneCould) {
  Must(WriteFile(folder_.path() / "answer", "7"));
  EXPECT_EQ(OutputOf(absl::StrCat("paths = ['", folder_.path().native(), "/answer', '",
                                  (InstallRoot() / "test-cache/usage").native(), R"py(']
for path in paths + ['/proc/1/cmdline', '/proc/meminfo', '/etc/shadow']:
    try:
        print(path, open(path).read())
    except OSError:
        pass
)py")),
            "");
}

TEST_P(StartedPython, AKilledInterpreterChangesNoVerdict) {
  const Compilation program = CompileWith(*started_, {{"a.py", Content(kSaysIfForked)}});
  ASSERT_EQ(Output(program), "True\n");
  const pid_t interpreter = FindInterpreter();
  ASSERT_GT(interpreter, 0);
  kill(interpreter, SIGKILL);
  EXPECT_THAT(Output(program), testing::AnyOf("True\n", "False\n"));
  EXPECT_EQ(Output(program), "True\n");
}

TEST_P(StartedPython, LoadsTheOperatorsModules) {
  started_ = Open({.modules = {"xml.dom.minidom"}});
  EXPECT_EQ(OutputOf("import sys\nprint('xml.dom.minidom' in sys.modules)"), "True\n");
}

TEST_P(StartedPython, AMissingModuleIsNamedAndChangesNoVerdict) {
  started_ = Open({.modules = {"nunpy"}});
  EXPECT_EQ(OutputOf(kSaysIfForked), "False\n");
  const LanguageStatus status = started_->Retest(*languages_->Find("python"));
  EXPECT_TRUE(status.available);
  EXPECT_THAT(status.notice, HasSubstr("No module named 'nunpy'"));
}

TEST_P(StartedPython, AnActiveEnvironmentJudgesWithItsPackages) {
  const std::filesystem::path packages = ActivateEnvironment();
  Must(WriteFile(packages / "ours.py", "seven = 7"));
  Must(WriteFile(packages / "threaded.py",
                 "import threading, time\nthreading.Thread(target=time.sleep, args=[9], "
                 "daemon=True).start()"));
  Must(WriteFile(packages / "sharing.py", "import mmap\nboard = mmap.mmap(-1, 9)"));
  const auto notice_with = [&](const std::string& module) {
    started_ = Open({.modules = {module}});
    EXPECT_EQ(OutputOf("import ours\nprint(ours.seven)"), "7\n");
    const LanguageStatus status = started_->Retest(*languages_->Find("python"));
    EXPECT_EQ(status.tool, std::filesystem::canonical(environment_) / "bin/python3");
    return status.notice;
  };
  EXPECT_EQ(notice_with("ours"), "");
  EXPECT_THAT(notice_with("threaded"), HasSubstr("started a thread"));
  EXPECT_THAT(notice_with("sharing"), HasSubstr("every run could change"));
  std::filesystem::remove(environment_ / "bin/python3");
  std::filesystem::create_symlink("gone", environment_ / "bin/python3");
  EXPECT_THAT(started_->Test(*languages_->Find("python")).reason,
              HasSubstr(".venv/bin/python3 failed"));
}

TEST_P(StartedPython, ALoadedModuleCostsARunNothingAndRepeatsNothing) {
  Must(WriteFile(ActivateEnvironment() / "heavy.py", R"py(
import random, tempfile
lists = [[number] for number in range(600000)]
unseeded, seeded, folder = random.Random(), random.Random(1), tempfile.gettempdir()
)py"));
  started_ = Open({.modules = {"heavy"}});
  const Compilation program = CompileWith(*started_, {{"a.py", Content(R"py(
import heavy, tempfile, threading, time, typing
class Node:
    def link(self): pass
nodes: typing.List[Node] = []
out = open(1, 'w')
out.write(f'{heavy.seeded.randrange(100)} {heavy.unseeded.random()}')
tempfile.TemporaryFile()
threading.Thread(target=time.sleep, args=[0.01]).start()
while time.process_time() < 0.06: pass
)py")}});
  const Outcome outcome =
      Judge(program, {}, {.time = absl::Seconds(10), .memory_bytes = 16 * kMiB});
  EXPECT_TRUE(outcome.ended_well()) << outcome.message;
  EXPECT_THAT(Output(program), testing::AllOf(testing::StartsWith("17 "),
                                              testing::Ne(Must(outcome.output.ReadAll()))));
}

}  // namespace
}  // namespace juiz
