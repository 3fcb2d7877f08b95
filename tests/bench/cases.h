// The cases of the benchmark. Each adds its figures to the table, and throws on a wrong verdict or
// output.

#ifndef JUIZ_TESTS_BENCH_CASES_H_
#define JUIZ_TESTS_BENCH_CASES_H_

#include <string>

namespace juiz::bench {

struct Options {
  // A folder of tests of Visita.
  std::string visita_tests;
  // The peers: the path of `isolate`, and HOST:PORT of a go-judge. Empty leaves one out.
  std::string isolate;
  std::string go_judge;
  // The path of `verifyproblem`, and a folder of ICPC packages that each have a `.timelimit`.
  std::string verifyproblem;
  std::string contest;
  // Of generated inputs.
  std::string seed;
};

// Of solver plugins.
void SmallTests(const Options&);
void LargeOutput(const Options&);
void Memory(const Options&);
void Latency(const Options&);

// Of contestants' programs.
void Compile(const Options& options);
void Overhead(const Options& options);
void Runtimes(const Options& options);
void Spread(const Options&);
void Neighbours(const Options&);

// Of submissions.
void QueueSpeed(const Options&);
void Cluster(const Options&);
void StoreSize(const Options&);
void Judge0Api(const Options&);

// Of stress tests.
void Catch(const Options& options);
void Acquit(const Options& options);
void Shrink(const Options& options);
void StressRate(const Options&);

// Of packages, and of every kind of work.
void VerifyContest(const Options& options);
void Scale(const Options&);

}  // namespace juiz::bench

#endif  // JUIZ_TESTS_BENCH_CASES_H_
