#include "tests/bench/race.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "absl/strings/str_format.h"
#include "tests/bench/table.h"

namespace juiz::bench {
namespace {

std::string FormatSeconds(double seconds) {
  return seconds < 1e-4 ? absl::StrFormat("%.2f us", seconds * 1e6)
                        : absl::StrFormat("%.*f ms", seconds < 0.01 ? 3 : 1, seconds * 1e3);
}

}  // namespace

std::vector<double> Race(int rounds, const std::vector<Way>& ways) {
  std::vector<std::vector<double>> times(ways.size());
  for (int round = 0; round <= rounds; ++round) {
    for (size_t i = 0; i < ways.size(); ++i) {
      const double start = Now();
      ways[i].run();
      if (round > 0) times[i].push_back((Now() - start) / ways[i].jobs);
      if (ways[i].check) ways[i].check();
    }
  }
  std::vector<double> medians;
  for (size_t i = 0; i < ways.size(); ++i) {
    medians.push_back(Percentile(times[i], 0.5));
    Detail("  %-48s %11s   from %s to %s\n", ways[i].name, FormatSeconds(medians[i]),
           FormatSeconds(Percentile(times[i], 0)), FormatSeconds(Percentile(times[i], 1)));
  }
  return medians;
}

double Percentile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values[std::lround(fraction * (values.size() - 1))];
}

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Require(bool condition, absl::string_view complaint) {
  if (!condition) throw std::runtime_error(std::string(complaint));
}

}  // namespace juiz::bench
