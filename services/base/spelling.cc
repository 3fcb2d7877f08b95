#include "services/base/spelling.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// How many letters must be added, dropped, replaced, or swapped with their neighbour.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string DidYouMean(absl::string_view meant) {
  return absl::StrCat(" (did you mean ", Quoted(meant, 100), "?)");
}

std::string DidYouMean(absl::string_view name, const std::vector<std::string>& known) {
  const std::string typed = absl::AsciiStrToLower(name);
  const size_t most_slips = typed.size() < 6 ? 1 : 2;
  const std::string* best = nullptr;
  size_t least = SIZE_MAX;
  for (const std::string& candidate : known) {
    // Anybody can send a name of any length, and this one is too long to be close.
    if (typed.size() > 2 * candidate.size() + 1) continue;
    const std::string lower = absl::AsciiStrToLower(candidate);
    const size_t distance = EditDistance(typed, lower);
    const bool share_a_start = std::min(typed.size(), lower.size()) > 1 &&
                               (lower.starts_with(typed) || typed.starts_with(lower));
    const bool close = share_a_start || (distance <= most_slips && distance < typed.size());
    if (!close || distance >= least) continue;
    least = distance;
    best = &candidate;
  }
  return best == nullptr ? "" : DidYouMean(*best);
}

}  // namespace juiz
