// How the parts of an input depend on each other: what the generator and the shrinker must know of
// a plan, and a parser need not.

#ifndef JUIZ_SERVICES_SCHEMA_OUTLINE_H_
#define JUIZ_SERVICES_SCHEMA_OUTLINE_H_

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/numeric/int128.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// Both ends are included.
struct Range {
  absl::int128 low;
  absl::int128 high;

  bool empty() const { return low > high; }
  bool Contains(absl::int128 value) const { return value >= low && value <= high; }
  absl::int128 Clamp(absl::int128 value) const { return std::max(low, std::min(high, value)); }
};

// The part of `range` that the bounds allow where the cursor stands.
Range Within(Range range, const Bounds& bounds, const Cursor& cursor);

// A moment is a place in the order of the text. A scope is a field, or null for the whole input:
// within one of its items, a register of that scope has one value.
struct Register {
  enum class Kind { kValue, kCount, kLength, kSum, kPosition };

  Kind kind = Kind::kValue;
  const Field* field = nullptr;  // For a sum or a position, the list.
  const Field* scope = nullptr;
  int moment = 0;  // When it is settled.
  // Estimates, which take each bound to grow with what it reads.
  Number least = 0;
  Number most = 0;

  // The conditions, `produce_only` ones too, for which it is the last thing to be settled.
  std::vector<Expression> conditions;

  // The lists and words that it gives a size: its own, and those whose rule reads it.
  struct Sized {
    const Field* field;
    bool word;  // The field's words, not its list.
  };
  std::vector<Sized> sized;
  // The integers that may be positions in those, or nodes of a graph, since it bounds them.
  std::vector<const Field*> names;
  // It decides how much text there is, or how many nodes.
  bool is_size = false;
  // The upper bound of a size reads it, or that of items which must be distinct.
  bool bounds_size = false;
  // A condition keeps it and another size from being at their largest at once.
  bool competes = false;
};

// A bound on the sum of an expression over a list, as in sum(c in cases: c.n * c.m) <= 1e6.
struct SumBound {
  const Field* list;
  // It reads the registers of the current item.
  Expression term;
  Expression total;
};

// A bound on how much the values of a field differ within one message, as in
// count_distinct(v) <= 26, max(v) - min(v) <= 10 or min(v) == max(v).
struct VarietyBound {
  // How many values there are, how many letters the words have, or the greatest less the least.
  enum class Measure { kValues, kLetters, kSpread };

  const Record* record;
  const Field* field;
  Measure measure;
  // It is 0 if it is missing.
  std::optional<Expression> limit;
  bool is_strict = false;
};

// A condition that one node of a graph reaches another. An end that is missing means every node.
struct Route {
  const Field* list;
  // What the condition's paths are kept under.
  int64_t key;
  std::optional<Expression> from;
  std::optional<Expression> to;
};

// What the outline knows of one field.
struct Facts {
  int begin = 0;  // Moments.
  int end = 0;
  Number least = 0;  // Estimates, for a number.
  Number most = 0;
  bool in_list = false;      // It is a list or a word, or stands inside a list.
  bool holds_sizes = false;  // Each of its items has lists of a size of its own, as cases do.
  // What each of its words must match, by its own rule and by conditions.
  std::optional<Pattern> pattern;
};

// The plan must outlive it.
class Outline {
 public:
  explicit Outline(const Plan& plan);

  const Plan& plan() const { return plan_; }
  // In the order of the text.
  const std::vector<const Field*>& fields() const { return fields_; }
  const std::vector<Register>& registers() const { return registers_; }
  const std::vector<SumBound>& sum_bounds() const { return sum_bounds_; }
  const std::vector<VarietyBound>& variety_bounds() const { return variety_bounds_; }
  const std::vector<Route>& routes() const { return routes_; }
  const Register& operator[](int slot) const { return registers_[slot]; }
  const Facts& operator[](const Field& field) const { return facts_[field.id]; }

  // Whether all that the expression reads, but for `except`, is settled by `moment`.
  bool Settled(const Expression& expression, int moment, int except = -1) const;

 private:
  void Visit(const Record& record, const Field* scope);
  void Visit(const Field& field, const Field* scope);
  void VisitExtent(const Field& field, bool word, const Field* scope);
  Register& Settle(int slot, Register::Kind kind, const Field& field, const Field* scope);
  // The record's text starts after the moment `begin`.
  void AttachConditions(const Record& record, int begin);
  // Gives the condition to the last register that it reads, if that is settled in this span.
  void Attach(Expression condition, int begin, int end);
  // Attaches what a condition on a whole list asks of each item.
  void AttachToItems(const Expression& condition, int begin, int end);
  // Finds the patterns and the bounds on variety that a condition sets for all of a field's values.
  void FindRulesOfFields(const Record& record, const Expression& condition);
  void FindVarietyBound(const Record& record, const Expression& condition);
  void FindRoutes(const Expression& condition, int begin);
  void FindCompetitors(const Expression& condition);
  // The registers that are free to choose and that decide what the expression reads.
  std::vector<int> Sources(const Expression& expression) const;
  bool ReadsPosition(const Expression& expression) const;
  void AddName(const Expression& bound, const Field& field);
  void Estimate(const Bounds& bounds, Number& least, Number& most) const;

  const Plan& plan_;
  std::vector<const Field*> fields_;
  std::vector<Register> registers_;
  // By the register of a count or a length, the Sources() that decide it.
  std::vector<std::vector<int>> sources_;
  std::vector<Facts> facts_;
  std::vector<SumBound> sum_bounds_;
  std::vector<VarietyBound> variety_bounds_;
  std::vector<Route> routes_;
  int moment_ = 0;
};

// Calls `on_extent` with each # of the record's layout, `on_choice` with each oneof and `on_field`
// with each other field, in the order of the text, until one returns false.
template <typename OnExtent, typename OnChoice, typename OnField>
bool ForEachItem(const Record& record, OnExtent on_extent, OnChoice on_choice, OnField on_field) {
  using enum Item::Kind;
  for (const Line& line : record.lines) {
    for (const Item& item : line.items) {
      if ((item.kind == kCount || item.kind == kLength) && !on_extent(item)) return false;
      if (item.kind == kChoice && !on_choice(item)) return false;
      if ((item.kind == kValue || item.kind == kList) && !on_field(*item.field)) return false;
    }
  }
  return true;
}

inline const Extent& ExtentOf(const Field& field, bool word) {
  return word ? field.length : field.count;
}

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_OUTLINE_H_
