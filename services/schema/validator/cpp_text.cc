#include "services/schema/validator/cpp_text.h"

#include <cmath>
#include <tuple>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

namespace juiz::schema {
namespace {

// $0, $1 and $2 are the operands, and $3 is the node's slot. It is null where the node needs more.
const char* CppFormOf(Expression::Operator op) {
  using enum Expression::Operator;
  switch (op) {
      // clang-format off
    case kVariable:       return "r[$3]";
    case kNegate:         return "(-$0)";
    case kNot:            return "Number($0 == 0)";
    case kAbs:            return "std::abs($0)";
    case kFloor:          return "std::floor($0)";
    case kRound:          return "std::round($0)";
    case kMin:            return "std::min<Number>($0, $1)";
    case kMax:            return "std::max<Number>($0, $1)";
    case kGcd:            return "Gcd($0, $1)";
    case kPower:          return "std::pow($0, $1)";
    case kTimes:          return "($0 * $1)";
    case kOver:           return "($0 / $1)";
    case kModulo:         return "std::fmod($0, $1)";
    case kPlus:           return "($0 + $1)";
    case kMinus:          return "($0 - $1)";
    case kEqual:          return "Number($0 == $1)";
    case kUnequal:        return "Number($0 != $1)";
    case kLess:           return "Number($0 < $1)";
    case kLessOrEqual:    return "Number($0 <= $1)";
    case kGreater:        return "Number($0 > $1)";
    case kGreaterOrEqual: return "Number($0 >= $1)";
    case kAnd:            return "Number($0 != 0 && $1 != 0)";
    case kOr:             return "Number($0 != 0 || $1 != 0)";
    case kConditional:    return "(IsTrue($0) ? $1 : $2)";
    case kTruth:          return "Number(IsTrue($0))";
    case kItem:           return "At(list$3, at$3)";
    case kIndex:          return "At($0, $1)";
    case kSlice:          return "Slice($0, $1, $2)";
    case kLoad:           return "$0.number";
    case kSize:           return "Size($0)";
    case kCounter:        return "at$3";
    case kOrder:          return "Order($0, $1)";
    default:              return nullptr;
      // clang-format on
  }
}

std::string CppNode(const Expression& expression, int index);

// What the result of a kept loop depends on.
std::string CppInputs(const Expression::Node& loop) {
  if (loop.value == 0) return "{}";
  std::string inputs = absl::StrCat("{Number(stamps[", loop.field->id, "])");
  for (const int slot : loop.registers) absl::StrAppend(&inputs, ", r[", slot, "]");
  return inputs + "}";
}

// It is a loop of one turn, around loops that add their keys to a set.
std::string CppDistinct(const Expression& expression, const Expression::Node& node) {
  return absl::Substitute(
      "[&] { $0 Loop once; once.Begin($1, 0, 0, 0); if (std::exchange(once.next, 1) == 0) "
      "{ std::set<Value> keys; once.result = $2; } return once.result; }()",
      node.value != 0 ? "static" : "", CppInputs(node), CppNode(expression, node.operands[0]));
}

std::string CppLoop(const Expression& expression, const Expression::Node& loop) {
  using enum Expression::Operator;
  const Expression::Node& domain = expression.nodes()[loop.operands[0]];
  const std::string list = domain.op == kLater   ? absl::StrCat("list", domain.slot)
                           : domain.op == kRange ? "Value()"
                                                 : CppNode(expression, loop.operands[0]);
  const std::string first = domain.op == kLater ? absl::StrCat("at", domain.slot, " + 1")
                            : domain.op == kRange
                                ? "std::ceil(" + CppNode(expression, domain.operands[0]) + ")"
                                : "1";
  const std::string last = domain.op == kRange ? CppNode(expression, domain.operands[1])
                                               : absl::StrCat("Size(list", loop.slot, ")");
  const auto [start, goes_on, step] =
      loop.op == kAll     ? std::tuple("1", "result != 0", "IsTrue(term)")
      : loop.op == kAny   ? std::tuple("0", "result == 0", "IsTrue(term)")
      : loop.op == kSum   ? std::tuple("0", "true", "result + term")
      : loop.op == kLeast ? std::tuple("INFINITY", "true", "std::min(result, term)")
                          : std::tuple("-INFINITY", "true", "std::max(result, term)");
  const bool is_kept = loop.value != 0;
  return absl::Substitute(
      "[&] { [[maybe_unused]] const Value& list$0 = $1; const Number last$0 = $2; $3 Loop loop$0; "
      "loop$0.Begin($4, $5, last$0, $6); Number& result = loop$0.result; "
      "for (Number& at$0 = loop$0.next; at$0 <= last$0 && $7; ++at$0) "
      "{ const Number term = $8; result = $9; } return result; }()",
      loop.slot, list, last, is_kept ? "static" : "", CppInputs(loop), first, start, goes_on,
      CppNode(expression, loop.operands[1]), step);
}

std::string CppNode(const Expression& expression, int index) {
  using enum Expression::Operator;
  if (index < 0) return "";
  const Expression::Node& node = expression.nodes()[index];
  const auto operand = [&](size_t i) { return CppNode(expression, node.operands.at(i)); };
  if (const char* form = CppFormOf(node.op))
    return absl::Substitute(absl::string_view(form), operand(0), operand(1), operand(2), node.slot);
  if (node.op == kConstant) return CppNumber(node.value);
  if (node.op == kField) return absl::StrCat("(*held[", node.field->id, "])");
  if (node.op == kMember) return absl::StrCat(operand(0), ".parts[", PlaceOf(*node.field), "]");
  if (node.op == kText) return "Word(" + CppString(expression.literals()[node.slot]) + ")";
  if (node.op == kDistinct) return CppDistinct(expression, node);
  if (node.op == kKey) {
    return absl::Substitute("Number(keys.insert($0($1)).second)",
                            node.field == nullptr ? "Key" : "", operand(0));
  }
  if (node.op == kMatches) {
    return absl::Substitute(
        "[&] { static const Automaton rule = $0; return Number(Matches(Letters($1), rule)); }()",
        CppPattern(expression.pattern(node.slot)), operand(0));
  }
  if (node.op == kReaches) {
    return absl::Substitute(
        "[&] { static Paths paths; return Number(paths.Reaches(graphs[$0], stamps[$0], $1, $2, "
        "$3)); }()",
        node.field->id, node.field->graph->directed, operand(0), operand(1));
  }
  return CppLoop(expression, node);
}

}  // namespace

std::string CppString(absl::string_view text) {
  // Two question marks may begin a trigraph.
  return absl::StrCat("\"", absl::StrReplaceAll(absl::CEscape(text), {{"?", "\\?"}}), "\"");
}

std::string CppNumber(Number number) {
  const bool is_whole = number == std::floor(number) && std::abs(number) < 1e20L;
  return is_whole ? FormatNumber(number) + ".0L" : absl::StrFormat("%aL", number);
}

std::string CppExpression(const Expression& expression) {
  return CppNode(expression, expression.root());
}

std::string CppPattern(const Pattern& pattern) {
  std::string moves;
  std::string accepting;
  for (size_t state = 0; state < pattern.next.size(); ++state) {
    if (pattern.accepts[state]) absl::StrAppend(&accepting, state, ", ");
    const auto& next = pattern.next[state];
    for (size_t first = 0, last = 0; first < next.size(); first = ++last) {
      while (last + 1 < next.size() && next[last + 1] == next[first]) ++last;
      if (next[first] != Pattern::kDead)
        absl::StrAppendFormat(&moves, "{%d, %d, %d, %d}, ", state, first, last, next[first]);
    }
  }
  return absl::StrCat("{{", moves, "}, {", accepting, "}}");
}

}  // namespace juiz::schema
