// Chooses one number, within the conditions that it settles and the sums that it adds to.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_CHOOSER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_CHOOSER_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/schema/generate/random.h"
#include "services/schema/outline.h"

namespace juiz::schema {

// The last number of the range for which `holds`, given that it holds for the first.
absl::int128 LastThat(Range range, absl::FunctionRef<bool(absl::int128)> holds);

// The range of a decimal field, multiplied by `per_unit` to make it whole. Its numbers stay under
// 2^53, so that dividing one by `per_unit` gives the same double that the parser would read.
Range DecimalRange(const Field& field, const Cursor& cursor, int digits, double& per_unit);

// A number to be chosen. A decimal is chosen as a whole number of its last digit.
struct Unknown {
  int slot;  // Or -1.
  const std::vector<int>& sums;
  const Field* list;  // Where to start looking outwards for the lists that it stands in.
  double per_unit = 1;

  Number At(absl::int128 units) const {
    return per_unit == 1 ? static_cast<Number>(units) : static_cast<double>(units) / per_unit;
  }
};

// Serves one input, and leaves the registers of what it was asked about with any value.
class Chooser {
 public:
  Chooser(const Outline& outline, Cursor& cursor, Random& random);

  // Call it once the cursor has begun the list and knows its count.
  void BeginList(const Field& list);

  // Call these around each item of a list. The second gives whether the item fits in the bounds on
  // sums, and if so counts it.
  void BeginItem(const Field& list);
  bool EndItem(const Field& list);

  // The part of the range that comparisons and sums leave. It takes a comparison to change its
  // outcome at most once over the range.
  Range Narrow(const Unknown& unknown, Range range);

  // A number of the range that meets the conditions: one that `draw` gives, or else one near it.
  std::optional<absl::int128> Choose(const Unknown& unknown, Range range,
                                     absl::FunctionRef<absl::int128()> draw);

  // The condition that last stood in the way, if one has since this was last called.
  const Expression* TakeObstacle() { return std::exchange(obstacle_, nullptr); }

  // How many numbers it has tried in the searches that found none.
  int64_t wasted() const { return wasted_; }

 private:
  // What a sum may come to.
  struct Quota {
    Range total = {0, 0};
    bool binds = false;
    bool even = false;  // It is shared out, rather than taken by the first items.
  };

  // What a SumBound leaves: for the rest of its list, and for the current item.
  struct Room {
    Number left = 0;
    Number item = 0;
    bool even = false;
  };

  // The term, if what is settled after `moment` is at its least.
  Number LeastTerm(const SumBound& bound, int moment);
  Range NarrowBy(const Expression& condition, const Unknown& unknown, Range range);
  Range Share(int sum, const Unknown& unknown, Range range);
  // How many more times the unknown will add to the sum, at least.
  int64_t TermsLeft(int sum, const Unknown& unknown);
  bool Allows(const Unknown& unknown, absl::int128 units);
  // Those of a sum's conditions that read nothing else of its list.
  bool Foreseeable(int sum, const Expression& condition) const;

  const Outline& outline_;
  Cursor& cursor_;
  Random& random_;
  std::vector<Quota> quotas_;
  std::vector<Room> rooms_;
  const Expression* obstacle_ = nullptr;
  int64_t wasted_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_CHOOSER_H_
