#include "tests/bench/table.h"

#include <string>

namespace juiz::bench {
namespace {

std::string current_case;
std::string rows;

void AddRow(absl::string_view name, double figure, const std::string& target) {
  const std::string result =
      figure < 100 ? absl::StrFormat("%.3g", figure) : absl::StrFormat("%.0f", figure);
  Detail("  %-48s %11s   %s\n", name, result, target);
  absl::StrAppendFormat(&rows, "| `%s` | %s | %s | %s |\n", current_case, name, result, target);
}

std::string Target(const char* bound, double target, bool met) {
  return absl::StrFormat("%s %g%s", bound, target, met ? "" : ", **missed**");
}

}  // namespace

void StartCase(absl::string_view name) { current_case = std::string(name); }

void AtLeast(absl::string_view name, double figure, double target) {
  AddRow(name, figure, Target("≥", target, figure >= target));
}

void AtMost(absl::string_view name, double figure, double target) {
  AddRow(name, figure, Target("≤", target, figure <= target));
}

void Record(absl::string_view name, double figure) { AddRow(name, figure, ""); }

void PrintTable() {
  absl::PrintF("| Case | Figure | Result | Target |\n|---|---|---|---|\n%s", rows);
}

}  // namespace juiz::bench
