// Other sandboxes, each set up once to run a solution of Zip as fast as it can. Both are
// given limits on time and memory, and report what a run used. A wrong output throws.

#ifndef JUIZ_TESTS_BENCH_PEERS_H_
#define JUIZ_TESTS_BENCH_PEERS_H_

#include <filesystem>
#include <string>
#include <vector>

namespace juiz::bench {

// One box of isolate, with no cgroup and none of the default mounts.
class Isolate {
 public:
  Isolate(std::string path, const std::filesystem::path& program);
  Isolate(const Isolate&) = delete;
  Isolate& operator=(const Isolate&) = delete;
  ~Isolate();

  void RunZipTests(int count) const;

 private:
  const std::string path_;
};

// The REST API of a running go-judge, which holds the program in its file store. Thread-safe.
class GoJudge {
 public:
  // `command` runs it from the working folder, where it has its own name.
  GoJudge(const std::string& address, const std::filesystem::path& program,
          const std::vector<std::string>& command = {"solution"});
  GoJudge(const GoJudge&) = delete;
  GoJudge& operator=(const GoJudge&) = delete;
  ~GoJudge();

  // Over one connection, with `batch` tests in each request. It runs those at once.
  void RunZipTests(int count, int batch) const;

 private:
  const std::string url_;
  // Both are JSON.
  const std::string command_;
  std::string files_;
  std::string file_id_;
};

}  // namespace juiz::bench

#endif  // JUIZ_TESTS_BENCH_PEERS_H_
