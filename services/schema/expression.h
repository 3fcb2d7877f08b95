// The language in which a schema states bounds, counts and conditions. docs/schema.md gives the
// grammar.

#ifndef JUIZ_SERVICES_SCHEMA_EXPRESSION_H_
#define JUIZ_SERVICES_SCHEMA_EXPRESSION_H_

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/schema/pattern.h"

namespace juiz::schema {

struct Field;

// Holds every 64-bit integer and every double exactly. False is 0 and true is 1.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

std::string FormatNumber(Number number);

// What a register holds: `a.b`, `#a.b`, `#a[]`, `sum(a.b)`, `sum(#a.b)`, or `@`, whose path is
// empty.
struct Reference {
  std::vector<std::string> path;
  bool length = false;
  bool sum = false;
  // The length is that of every word in the list.
  bool each = false;
};

// The fields that an expression may look into.
class FieldScope {
 public:
  virtual ~FieldScope() = default;

  // The nearest field of that name, or null.
  virtual Field* Find(absl::string_view name) = 0;
  // An error unless the expression may go through the items or the letters of the field.
  virtual absl::Status CheckReadable(const Field& field) = 0;
  // The register that holds the field's latest value.
  virtual int ValueSlot(Field& field) = 0;
  // Compiles a pattern, and counts it against the schema's limit.
  virtual absl::StatusOr<Pattern> CompilePattern(absl::string_view text) = 0;
};

class Expression {
 public:
  // Gives the register that will hold what the reference names.
  using Resolver = absl::FunctionRef<absl::StatusOr<int>(const Reference&)>;

  // A reference as written, and its register.
  struct Variable {
    std::string text;
    int slot;
    // It is set for an enum.
    const Field* field = nullptr;
  };

  enum class Operator : char {
    kConstant,
    kVariable,  // The register `slot`.
    kNegate,
    kNot,
    kAbs,
    kFloor,
    kRound,
    kMin,
    kMax,
    kGcd,
    kPower,
    kTimes,
    kOver,
    kModulo,
    kPlus,
    kMinus,
    kEqual,
    kUnequal,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kAnd,
    kOr,
    kConditional,
    kTruth,  // 1 if its operand holds, and otherwise 0.

    // The rest look into lists and words. These five give a part of the input, and no number.
    kField,   // `field`, in the message that is being read.
    kItem,    // The item at which the loop `slot` stands.
    kMember,  // `field`, in a message.
    kIndex,   // An item of a list or a letter of a word, counted from 1.
    kSlice,   // The letters of a word, from one position to another.

    // For these two, `slot` is the register that has the same value while the items at which the
    // loops stand are being read, or else -1.
    kLoad,  // The number, the enum or the letter that a part is. It belongs to `field`.
    kSize,  // How many items or letters a part has.

    kCounter,  // The number at which the loop `slot` stands.
    kText,     // The literal `slot`.
    kOrder,    // -1, 0 or 1, for two words or literals.
    kMatches,  // Whether a word matches the pattern `slot`.
    kReaches,  // Whether a path in the graph `field` leads from one operand to the other.
    kKey,      // What a kDistinct tells apart: a number, or else a word of `field`.

    // A loop goes through a list, a word or one of these.
    kRange,  // The integers from one operand to the other.
    kLater,  // The items that come after the one at which the loop `slot` stands.

    // The operands of a loop are what it goes through, and its body. `slot` is its number.
    kAll,
    kAny,
    kSum,
    kLeast,
    kGreatest,

    // How many different values there are. Its operand is one or more kSum loops around a kKey.
    kDistinct,
  };

  struct Node {
    bool is_comparison() const { return op >= Operator::kEqual && op <= Operator::kGreaterOrEqual; }

    Operator op;
    std::array<int, 3> operands = {-1, -1, -1};
    int slot = -1;
    // For a kReaches, and for a loop whose turns read nothing but the list `field` and the
    // `registers`, a number that no other node has. What it finds can be kept under that.
    Number value = 0;
    const Field* field = nullptr;
    // Its place in the text.
    int begin = 0;
    int end = 0;
    std::vector<int> registers = {};
  };

  // With no `scope`, the expression can read only registers.
  static absl::StatusOr<Expression> Parse(absl::string_view text, Resolver resolve,
                                          FieldScope* scope = nullptr);

  // Never fails: dividing by zero gives an infinity or NaN, as IEEE 754 says. If it looks into
  // lists, it gives NaN, and an Evaluator is needed.
  Number Evaluate(absl::Span<const Number> registers) const;

  // The parts that && joins, or else the whole. Each keeps the text of the whole.
  std::vector<Expression> Conjuncts() const;

  // The expression whose root is that node.
  Expression Part(int root) const;

  // The same for the body of a loop, but it reads registers in place of the items at which the
  // loops stand. Nothing, if it reads something else of a list.
  std::optional<Expression> ForCurrentItems(int root) const;

  // The whole, with `node` in place of one operand of its root.
  Expression WithOperand(int position, int node) const;

  // How the whole compares its two sides, if it is a comparison other than !=.
  enum class Relation { kNone, kEqual, kStrict, kInclusive };
  Relation relation() const;

  bool Has(Operator op) const;
  bool Reads(int slot) const;
  bool reads_lists() const { return reads_lists_; }
  bool constant() const { return variables_.empty() && !reads_lists_; }
  const std::vector<Variable>& variables() const { return variables_; }
  const std::string& text() const { return text_; }
  absl::string_view TextOf(int node) const;

  // Each comes after its operands.
  const std::vector<Node>& nodes() const { return nodes_; }
  int root() const { return static_cast<int>(nodes_.size()) - 1; }
  const std::vector<std::string>& literals() const { return literals_; }
  // It lives as long as any copy or part of the expression.
  const Pattern& pattern(int slot) const { return *patterns_[slot]; }
  // By the number of a loop. A loop that the text only implies has no name.
  const std::vector<std::string>& loop_names() const { return loop_names_; }

 private:
  class Reader;

  // Copies a node of `from`, with all that is under it.
  int Copy(const Expression& from, int index, bool as_registers);

  std::string text_;
  std::vector<Node> nodes_;
  std::vector<Variable> variables_;
  std::vector<std::string> literals_;
  std::vector<std::shared_ptr<const Pattern>> patterns_;
  std::vector<std::string> loop_names_;
  bool reads_lists_ = false;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_EXPRESSION_H_
