// Times several ways of doing one job, and prints the figures.

#ifndef JUIZ_TESTS_BENCH_RACE_H_
#define JUIZ_TESTS_BENCH_RACE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace juiz::bench {

struct Way {
  std::string name;
  // How many times one call of `run` does the job.
  int jobs = 1;
  // Throws on a wrong verdict or output.
  std::function<void()> run;
  // Runs after each `run`, off the clock.
  std::function<void()> check;
};

// The ways take turns for `rounds` rounds, after one that warms them up. Prints the median, least
// and greatest time of a job for each, and returns the medians, in seconds.
std::vector<double> Race(int rounds, const std::vector<Way>& ways);

// `fraction` is from 0, for the least value, to 1.
double Percentile(std::vector<double> values, double fraction);

// Seconds on a monotonic clock.
double Now();

// Throws unless `condition` holds.
void Require(bool condition, absl::string_view complaint);

}  // namespace juiz::bench

#endif  // JUIZ_TESTS_BENCH_RACE_H_
