// The figures of a whole run. Each is shown on standard error as it comes, and in one table at the
// end.

#ifndef JUIZ_TESTS_BENCH_TABLE_H_
#define JUIZ_TESTS_BENCH_TABLE_H_

#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"

namespace juiz::bench {

// The case that the next figures belong to.
void StartCase(absl::string_view name);

// A figure with a target, and one without.
void AtLeast(absl::string_view name, double figure, double target);
void AtMost(absl::string_view name, double figure, double target);
void Record(absl::string_view name, double figure);

// In Markdown, on standard output.
void PrintTable();

// What lies behind the figures.
template <typename... Values>
void Detail(const absl::FormatSpec<Values...>& format, const Values&... values) {
  absl::FPrintF(stderr, format, values...);
}

}  // namespace juiz::bench

#endif  // JUIZ_TESTS_BENCH_TABLE_H_
