// A message type, compiled for going between text and protobuf's wire bytes with no reflection.
//
// A message type that is used in two places is compiled twice, and none is recursive. So every
// Field stands for one place in the text, and a Cursor keeps its state in flat arrays: one entry
// for each Field, and the registers that expressions read.

#ifndef JUIZ_SERVICES_SCHEMA_PLAN_H_
#define JUIZ_SERVICES_SCHEMA_PLAN_H_

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "services/schema/evaluator.h"
#include "services/schema/expression.h"
#include "services/schema/pattern.h"
#include "services/schema/stencil.h"

namespace google::protobuf {
class Descriptor;
class FieldDescriptor;
}  // namespace google::protobuf

namespace juiz::schema {

// The longest fixed words, tag or enum word.
inline constexpr size_t kMaxFixedText = 1024;

struct Field;
struct Record;

struct Bounds {
  std::optional<Expression> min;
  std::optional<Expression> max;
};

// The number of items in a list, or of bytes in a word.
struct Extent {
  Bounds bounds;
  std::optional<Expression> exact;
  bool stated = false;    // The text gives it, through a # in the layout.
  int slot = -1;          // Its register.
  std::vector<int> sums;  // The registers that add it up.

  bool known_ahead() const { return stated || exact; }
  // Whether a constant rule makes it 1 or more.
  bool never_zero() const;
};

struct GraphRule {
  // What each item of the list is: an edge, a node's parent, or a node with its neighbours.
  enum class Form { kEdges, kParents, kNeighbors };

  Expression nodes;
  // In the other forms there is no `from`, and `to` is the list of parents or of neighbours.
  const Field* from;
  const Field* to;
  int first_node;
  bool simple = false;
  bool connected = false;
  bool acyclic = false;
  bool directed = false;
  Form form = Form::kEdges;
  bool parents_first = false;
  bool pseudoforest = false;
  std::optional<Expression> max_degree;

  // Whether an edge adds to the degree of the node where it ends.
  bool counts_both_ends() const { return !directed && form != Form::kParents; }

  bool forest() const { return acyclic && !directed; }
  bool tree() const { return forest() && connected; }
};

struct EnumWord {
  std::string text;
  int number;
};

struct Field {
  enum class Kind { kInteger, kDecimal, kWord, kEnum, kMessage };

  const google::protobuf::FieldDescriptor* descriptor = nullptr;
  Record* owner = nullptr;
  int id = 0;  // From 0, over the whole plan.
  std::string name;
  int number = 0;
  Kind kind = Kind::kInteger;
  bool repeated = false;
  std::string tag;  // Of a member of a oneof.
  // A rule looks into it, so a Cursor must be given its Value.
  bool kept = false;
  // An earlier list, and the field in it whose values are the only ones allowed.
  std::optional<std::pair<const Field*, const Field*>> among;

  // Numbers. For an integer, `low` and `high` hold its type's range and the constant bounds.
  Bounds bounds;
  bool bounds_vary = false;
  absl::int128 low = 0;
  absl::int128 high = 0;
  bool is_signed = true;
  bool zigzag = false;
  std::optional<int> decimals;
  bool exact_decimals = false;
  int digits = 0;         // The fewest that an integer is written with.
  int slot = -1;          // The value's register, if anything reads it.
  std::vector<int> sums;  // The registers that add it up.

  // Words.
  Extent length;
  std::string alphabet_text;
  std::optional<std::bitset<256>> alphabet;
  std::optional<Pattern> pattern;
  bool utf8 = false;
  bool allow_empty = false;
  bool spaces = false;  // It is the rest of its line.

  std::vector<EnumWord> words;     // Enums.
  std::unique_ptr<Record> record;  // Messages.

  // Lists.
  Extent count;
  bool distinct = false;
  bool ordered = false;
  bool strictly = false;
  bool descending = false;
  std::vector<const Field*> order_by;
  std::vector<const Field*> distinct_fields;
  std::optional<GraphRule> graph;
  std::string until;        // The words that end it, each followed by one space.
  int position_slot = -1;   // The register of @, if anything reads it.
  std::vector<int> resets;  // The registers of sums over this list.

  bool packed() const { return repeated && kind != Kind::kWord && kind != Kind::kMessage; }
};

struct Item {
  enum class Kind {
    kLiteral,  // `literal`
    kIndex,    // The position in the list `field`.
    kValue,    // `field`, or its current item on a line that repeats for it.
    kList,     // Every item of `field`.
    kCount,    // The number of items in `field`.
    kLength,   // The length of the word or words of `field`.
    kChoice,   // One of `fields`, after its tag.
  };

  Kind kind;
  const Field* field = nullptr;
  // The members of a choice; for a count or a length, the messages that lead to `field`.
  std::vector<const Field*> fields;
  std::string literal;
  bool glued = false;  // No space comes before it.
  char stop = ' ';     // The first character of what is glued after it.
};

struct Line {
  std::vector<Item> items;
  const Field* each = nullptr;     // The list for whose items the line repeats.
  std::optional<Stencil> stencil;  // Prints the same as `items`, faster.
};

struct Record {
  const google::protobuf::Descriptor* descriptor = nullptr;
  Field* parent = nullptr;
  std::vector<Field> fields;
  std::vector<Line> lines;
  std::vector<Expression> requirements;
  std::vector<Expression> produce_only;
  // The last this many requirements are those of the plan's group.
  size_t group_rules = 0;
  // Whether any of its fields is kept.
  bool keeps = false;
  // It is part of its parent's line. Otherwise it ends each of its lines itself.
  bool is_inline = false;
};

// An input must be readable back from its text; an output need only be printable.
enum class Role { kInput, kOutput };

struct Plan {
  Role role = Role::kInput;
  std::unique_ptr<Record> root;
  int field_count = 0;
  int register_count = 0;
  // The groups that the schema states rules for, and the one whose rules this plan has, if any.
  std::vector<std::string> groups;
  std::string group;
};

// Compiles a message type by its options. An error names the message or field at fault. The
// descriptor must outlive the plan.
absl::StatusOr<Plan> Compile(const google::protobuf::Descriptor& message, Role role,
                             const std::string& group = "");

// The position reached in one message, and the values passed so far, which expressions read.
class Cursor {
 public:
  explicit Cursor(const Plan& plan) : registers_(plan.register_count), indices_(plan.field_count) {}

  Number operator[](int slot) const { return registers_[slot]; }
  Evaluator EvaluatorOf(const Expression& expression) const {
    return {expression, registers_, &kept_};
  }
  Number Evaluate(const Expression& expression) const;
  bool Holds(const Expression& condition) const {
    return EvaluatorOf(condition).Holds(condition.root());
  }
  // For a comparison: its left side less its right.
  Number Difference(const Expression& comparison) const;
  KeptValues& kept() { return kept_; }
  // Call it when a message begins, if the record keeps any field.
  void Keep(const Record& record, Value& message);
  absl::Span<const Number> registers() const { return registers_; }
  void Set(int slot, Number value) { registers_[slot] = value; }

  // The position in a list, from 0.
  int64_t& index(const Field& list) { return indices_[list.id]; }

  void BeginList(const Field& list) {
    for (const int sum : list.resets) registers_[sum] = 0;
  }
  void BeginItem(const Field& list, int64_t position) {
    if (list.position_slot >= 0) registers_[list.position_slot] = position + 1;
  }
  // The field must have a slot.
  void SetValue(const Field& field, Number value) {
    registers_[field.slot] = value;
    for (const int sum : field.sums) registers_[sum] += value;
  }
  // Records the size that the text states for a list or word still to come.
  void Announce(const Extent& extent, int64_t size) { registers_[extent.slot] = size; }
  void SetExtent(const Extent& extent, int64_t size) {
    registers_[extent.slot] = size;
    for (const int sum : extent.sums) registers_[sum] += size;
  }
  // The size of an extent that is known ahead.
  Number Expected(const Extent& extent) const;

  // "roads[1].length" for a value or the current item of a list; "roads" for the list itself.
  std::string ItemPath(const Field& field) const;
  std::string Path(const Field& field) const;

  // "100", or "5 (stones)" for an expression that is not constant.
  std::string Describe(const Expression& expression) const;
  // The same for the size that an extent is known to have.
  std::string DescribeExpected(const Extent& extent) const;

 private:
  std::vector<Number> registers_;
  std::vector<int64_t> indices_;
  // Evaluating changes only what is remembered, and the count of steps.
  mutable KeptValues kept_;
};

// "#rows.cells" for a count, "#rows[]" for a length: the item as the layout spells it, after the
// path of the message that it is in.
std::string DescribeExtentItem(const Cursor& cursor, const Item& item);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_PLAN_H_
