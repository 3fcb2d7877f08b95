// The tests and programs that the cases share. Any failure, or a wrong result, throws.

#ifndef JUIZ_TESTS_BENCH_WORKLOAD_H_
#define JUIZ_TESTS_BENCH_WORKLOAD_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/connection.h"
#include "services/base/files.h"
#include "tests/support/juiz_process.h"

namespace juiz::bench {

struct SmallTest {
  std::string input;
  std::string answer;
};

// Goes through all 28,561 inputs of Zip before it repeats one.
const SmallTest& ZipTest(int index);

// As pairs of files.
void WriteZipTests(const std::filesystem::path& folder, int count);

// An input of Sobe e Desce. In each game a million players roll once, on a board full of jumps.
std::string LargestGames(int count);

// A built-in problem's accepted C++ solution.
std::filesystem::path AcceptedSource(const std::string& problem);

// That, compiled to a static program.
class Solution {
 public:
  explicit Solution(const std::string& problem);

  std::filesystem::path program() const { return folder_.path() / "solution"; }

 private:
  TempDir folder_;
};

// Runs `argv` for each of `count` Zip tests with nothing but posix_spawn: the input in a memory
// file, and the output through a pipe.
void SpawnForZipTests(std::vector<std::string> argv, int count);

// Sorted.
std::vector<std::filesystem::path> FilesIn(const std::vector<std::filesystem::path>& folders);

int Cores();

// In MiB. Zero once the process has ended.
double PeakMemory(pid_t pid);

// The same, when it ends. wait4 would give the benchmark's own peak, which a child inherits.
double WatchPeakMemory(pid_t pid);

// Calls `work(0)`, `work(1)` and so on, each on a thread of its own.
void InParallel(int threads, const std::function<void(int)>& work);

// A running server, and a connection to it.
struct Served {
  explicit Served(const std::vector<std::string>& flags = {});

  TestServer server;
  std::unique_ptr<client::Connection> connection;
};

// The start of an evaluation of Zip: of its plugin or, if one is given, of a C++ source.
v1::EvaluateRequest StartZip(const std::string& source = "");

// Streams `count` Zip tests, all of which must be accepted.
void EvaluateZipTests(client::Connection& connection, const v1::EvaluateRequest& start, int count,
                      const std::function<void(const v1::TestResult&)>& on_result = nullptr);

// The command line of `juiz`, for a test's server.
std::vector<std::string> JuizCommand(const TestServer& server, std::vector<std::string> arguments);

// Runs a `juiz test`, which must accept `count` tests.
void RequireAllAccepted(const std::vector<std::string>& argv, int count);

}  // namespace juiz::bench

#endif  // JUIZ_TESTS_BENCH_WORKLOAD_H_
