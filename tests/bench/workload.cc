#include "tests/bench/workload.h"

#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <random>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/fd.h"
#include "services/base/units.h"
#include "tests/bench/race.h"
#include "tests/support/support.h"

namespace juiz::bench {
namespace {

constexpr int kCards = 13;
constexpr int kTestsInBatch = 512;

std::vector<SmallTest> AllZipTests() {
  struct Hand {
    std::string text;
    int score;
  };
  std::vector<Hand> hands;
  for (int a = 1; a <= kCards; ++a) {
    for (int b = 1; b <= kCards; ++b) {
      const int factor = a == b ? 2 : std::abs(a - b) == 1 ? 3 : 1;
      hands.push_back({absl::StrCat(a, "\n", b, "\n"), factor * (a + b)});
    }
  }
  std::vector<SmallTest> tests;
  for (const Hand& lia : hands) {
    for (const Hand& carolina : hands) {
      const char* winner = lia.score > carolina.score ? "Lia\n" : "Carolina\n";
      tests.push_back(
          {lia.text + carolina.text, lia.score == carolina.score ? "empate\n" : winner});
    }
  }
  return tests;
}

// Child and ReadToEnd do a little more than this, which would flatter every ratio.
void Spawn(char* const* argv, const SmallTest& test) {
  const Fd input = Must(MakeSealedFile(test.input));
  Pipe output = Must(MakePipe());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), 0);
  posix_spawn_file_actions_adddup2(&actions, output.write.get(), 1);
  char* const environment[] = {nullptr};
  pid_t pid = -1;
  const int error = posix_spawn(&pid, argv[0], &actions, nullptr, argv, environment);
  posix_spawn_file_actions_destroy(&actions);
  Require(error == 0, "a program did not start");
  output.write.Close();

  std::string text;
  char buffer[64];
  while (const size_t size = Must(ReadSome(output.read.get(), buffer, sizeof buffer))) {
    text.append(buffer, size);
  }
  int status = -1;
  Require(waitpid(pid, &status, 0) == pid && status == 0 && text == test.answer,
          "a spawned program did not give the answer");
}

}  // namespace

const SmallTest& ZipTest(int index) {
  static const std::vector<SmallTest> tests = AllZipTests();
  return tests[index % tests.size()];
}

void WriteZipTests(const std::filesystem::path& folder, int count) {
  for (int i = 0; i < count; ++i) {
    Must(WriteFile(folder / absl::StrCat(i, ".in"), ZipTest(i).input));
    Must(WriteFile(folder / absl::StrCat(i, ".ans"), ZipTest(i).answer));
  }
}

std::string LargestGames(int count) {
  constexpr int kPlayers = 1'000'000;
  constexpr int kJumps = 49;
  std::mt19937 random(1);
  std::vector<int> squares(99);
  std::iota(squares.begin(), squares.end(), 1);
  std::string text = absl::StrCat(count, "\n");
  for (int game = 0; game < count; ++game) {
    std::ranges::shuffle(squares, random);
    absl::StrAppend(&text, kPlayers, " ", kJumps, " ", kPlayers, "\n");
    for (int i = 0; i < kJumps; ++i) {
      absl::StrAppend(&text, squares[2 * i], " ", squares[2 * i + 1], "\n");
    }
    for (int i = 0; i < kPlayers; ++i) absl::StrAppend(&text, 1 + random() % 6, "\n");
  }
  return text;
}

std::filesystem::path AcceptedSource(const std::string& problem) {
  return SourceRoot() / "plugins" / problem / "submissions/accepted/solution.cpp";
}

Solution::Solution(const std::string& problem) : folder_(Must(TempDir::Create())) {
  const Finished compiled = RunProgram(
      {"g++", "-O2", "-std=gnu++20", "-static", "-s", "-o", program(), AcceptedSource(problem)});
  Require(compiled.status == 0, compiled.err);
}

void SpawnForZipTests(std::vector<std::string> argv, int count) {
  std::vector<char*> pointers(argv.size() + 1);
  for (size_t i = 0; i < argv.size(); ++i) pointers[i] = argv[i].data();
  for (int i = 0; i < count; ++i) Spawn(pointers.data(), ZipTest(i));
}

std::vector<std::filesystem::path> FilesIn(const std::vector<std::filesystem::path>& folders) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder : folders) {
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::directory_iterator(folder))
      files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

int Cores() { return static_cast<int>(std::thread::hardware_concurrency()); }

double PeakMemory(pid_t pid) {
  const std::string status = ReadFile(absl::StrCat("/proc/", pid, "/status")).value_or("");
  const size_t at = status.find("VmHWM:");
  return at == std::string::npos ? 0 : std::stod(status.substr(at + 6)) * kKiB / kMiB;
}

double WatchPeakMemory(pid_t pid) {
  double peak = 0;
  while (const double now = PeakMemory(pid)) {
    peak = now;
    absl::SleepFor(absl::Milliseconds(2));
  }
  return peak;
}

void InParallel(int threads, const std::function<void(int)>& work) {
  std::vector<std::future<void>> running(threads);
  for (int i = 0; i < threads; ++i) running[i] = std::async(std::launch::async, work, i);
  for (std::future<void>& thread : running) thread.get();
}

Served::Served(const std::vector<std::string>& flags)
    : server(flags), connection(Must(client::Connection::Open({server.address()}))) {}

v1::EvaluateRequest StartZip(const std::string& source) {
  v1::EvaluateRequest request;
  request.mutable_start()->set_problem("zip");
  if (source.empty()) return request;
  v1::SourceFile& file = *request.mutable_start()->mutable_source()->add_files();
  file.set_name("solution.cpp");
  file.set_content(source);
  return request;
}

void EvaluateZipTests(client::Connection& connection, const v1::EvaluateRequest& start, int count,
                      const std::function<void(const v1::TestResult&)>& on_result) {
  const auto write = [&](client::Send<v1::EvaluateRequest> send, const Cancellation&) {
    v1::EvaluateRequest request;
    auto& batch = *request.mutable_batch()->mutable_tests();
    bool open = send(start);
    for (int i = 0; open && i < count; batch.Clear()) {
      for (; i < count && batch.size() < kTestsInBatch; ++i) {
        v1::Test& test = *batch.Add();
        test.set_input(ZipTest(i).input);
        test.set_answer(ZipTest(i).answer);
      }
      open = send(request);
    }
    return absl::OkStatus();
  };
  uint32_t accepted = 0;
  int passed = 0;
  Must(connection.Evaluate(write, [&](const v1::EvaluateResponse& response) {
    for (const v1::TestResult& result : response.batch().results()) {
      if (result.index() != accepted++ || result.verdict() != v1::VERDICT_ACCEPTED) {
        return absl::InternalError(result.ShortDebugString());
      }
      if (on_result) on_result(result);
    }
    passed += response.summary().passed();
    return absl::OkStatus();
  }));
  Require(passed == count && std::cmp_equal(accepted, count), "some tests have no result");
}

std::vector<std::string> JuizCommand(const TestServer& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {InstallRoot() / "bin/juiz", "--server", server.address()});
  return arguments;
}

void RequireAllAccepted(const std::vector<std::string>& argv, int count) {
  const Finished run = RunProgram(argv);
  Require(run.status == 0 &&
              absl::StrContains(run.out, absl::StrCat("\n", count, " of ", count, " accepted")),
          run.out + run.err);
}

}  // namespace juiz::bench
