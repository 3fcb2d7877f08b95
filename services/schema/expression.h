// The arithmetic in which a schema states bounds, counts and conditions. docs/schema.md gives the
// grammar.

#ifndef JUIZ_SERVICES_SCHEMA_EXPRESSION_H_
#define JUIZ_SERVICES_SCHEMA_EXPRESSION_H_

#include <limits>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace juiz::schema {

// Holds every 64-bit integer and every double exactly. False is 0 and true is 1.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

std::string FormatNumber(Number number);

// What an expression names: `a.b`, `#a.b`, `sum(a.b)`, `sum(#a.b)`, or `@`, whose path is empty.
struct Reference {
  std::vector<std::string> path;
  bool length = false;
  bool sum = false;
};

class Expression {
 public:
  // Gives the register that will hold what the reference names.
  using Resolver = absl::FunctionRef<absl::StatusOr<int>(const Reference&)>;

  // A reference as written, and its register.
  struct Variable {
    std::string text;
    int slot;
  };

  static absl::StatusOr<Expression> Parse(absl::string_view text, Resolver resolve);

  // Never fails: dividing by zero gives an infinity or NaN, as IEEE 754 says.
  Number Evaluate(absl::Span<const Number> registers) const {
    return Evaluate(static_cast<int>(nodes_.size()) - 1, registers);
  }

  // The parts that && joins, or else the whole. Each keeps the text of the whole.
  std::vector<Expression> Conjuncts() const;

  // How the whole compares its two sides, if it is a comparison other than !=.
  enum class Relation { kNone, kEqual, kStrict, kInclusive };
  Relation relation() const;
  // For a comparison: its left side less its right.
  Number Difference(absl::Span<const Number> registers) const;

  bool has_modulo() const;
  bool Reads(int slot) const;
  bool constant() const { return variables_.empty(); }
  const std::vector<Variable>& variables() const { return variables_; }
  const std::string& text() const { return text_; }

 private:
  class Reader;
  enum class Operator : char;
  struct Node {
    Operator op;
    int left = 0;  // A node, or the register of a variable.
    int right = 0;
    Number value = 0;
  };

  Number Evaluate(int index, absl::Span<const Number> registers) const;

  std::string text_;
  std::vector<Node> nodes_;  // Each after its operands.
  std::vector<Variable> variables_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_EXPRESSION_H_
