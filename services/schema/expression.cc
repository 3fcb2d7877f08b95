#include "services/schema/expression.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::schema {

enum class Expression::Operator : char {
  kConstant,
  kVariable,
  kNegate,
  kNot,
  kAbs,
  kFloor,
  kMin,
  kMax,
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
};

// Precedence climbing. Each method returns the node of what it read.
class Expression::Reader {
 public:
  Reader(Expression& expression, Resolver resolve)
      : expression_(expression), rest_(expression.text_), resolve_(resolve) {}

  absl::Status ReadAll() {
    JUIZ_RETURN_IF_ERROR(Binary(0).status());
    SkipSpaces();
    return rest_.empty() ? absl::OkStatus() : Expected("an operator");
  }

 private:
  using enum Operator;

  static constexpr int kMaxTerms = 256;
  static constexpr int kComparison = 3;
  static constexpr int kUnary = 6;

  absl::StatusOr<int> Binary(int lowest) {
    // An operator comes before any that is its prefix.
    static constexpr struct {
      absl::string_view text;
      Operator op;
      int precedence;
    } kOperators[] = {{"||", kOr, 1},
                      {"&&", kAnd, 2},
                      {"==", kEqual, kComparison},
                      {"!=", kUnequal, kComparison},
                      {"<=", kLessOrEqual, kComparison},
                      {">=", kGreaterOrEqual, kComparison},
                      {"<", kLess, kComparison},
                      {">", kGreater, kComparison},
                      {"+", kPlus, 4},
                      {"-", kMinus, 4},
                      {"*", kTimes, 5},
                      {"/", kOver, 5},
                      {"%", kModulo, 5},
                      {"^", kPower, kUnary + 1}};

    JUIZ_ASSIGN_OR_RETURN(int left, Operand());
    bool compared = false;
    while (true) {
      const auto* next = std::ranges::find_if(kOperators, [&](const auto& candidate) {
        return candidate.precedence >= lowest && Take(candidate.text);
      });
      if (next == std::end(kOperators)) return left;
      if (compared && next->precedence == kComparison) {
        return absl::InvalidArgumentError("comparisons do not chain; join them with &&");
      }
      compared = next->precedence == kComparison;
      JUIZ_ASSIGN_OR_RETURN(const int right, Binary(next->precedence + (next->op != kPower)));
      left = Add({next->op, left, right});
    }
  }

  absl::StatusOr<int> Operand() {
    if (++terms_ > kMaxTerms) {
      return absl::InvalidArgumentError(absl::StrCat("more than ", kMaxTerms, " terms"));
    }
    if (Take("(")) return BinaryThen(")");
    for (const auto& [text, op] : {std::pair("-", kNegate), std::pair("!", kNot)}) {
      if (!Take(text)) continue;
      JUIZ_ASSIGN_OR_RETURN(const int operand, Binary(kUnary));
      return Add({op, operand});
    }
    if (!rest_.empty() && absl::ascii_isdigit(rest_[0])) return Literal();

    const absl::string_view start = rest_;
    if (Take("@")) return Read(Reference{}, start);
    const absl::string_view name = Name();
    if (!name.empty() && Take("(")) return Call(name, start);
    rest_ = start;
    return Named(start, /*sum=*/false);
  }

  absl::StatusOr<int> BinaryThen(absl::string_view closer) {
    JUIZ_ASSIGN_OR_RETURN(const int node, Binary(0));
    if (!Take(closer)) return Expected(Quoted(closer));
    return node;
  }

  absl::StatusOr<int> Call(absl::string_view function, absl::string_view start) {
    if (function == "sum") return Named(start, /*sum=*/true);
    if (function == "abs" || function == "floor") {
      JUIZ_ASSIGN_OR_RETURN(const int operand, BinaryThen(")"));
      return Add({function == "abs" ? kAbs : kFloor, operand});
    }
    if (function == "min" || function == "max") {
      JUIZ_ASSIGN_OR_RETURN(const int left, BinaryThen(","));
      JUIZ_ASSIGN_OR_RETURN(const int right, BinaryThen(")"));
      return Add({function == "min" ? kMin : kMax, left, right});
    }
    return absl::InvalidArgumentError(absl::StrCat("there is no function ", function));
  }

  // A fraction is read as a double, as the values that it bounds are.
  absl::StatusOr<int> Literal() {
    const char* end = rest_.data() + rest_.size();
    uint64_t integer = 0;
    double decimal = 0;
    const auto as_integer = std::from_chars(rest_.data(), end, integer);
    const auto as_decimal = std::from_chars(rest_.data(), end, decimal);
    if (as_decimal.ec != std::errc()) return Expected("a number in range");
    rest_.remove_prefix(as_decimal.ptr - rest_.data());
    const bool whole = as_integer.ec == std::errc() && as_integer.ptr == as_decimal.ptr;
    return Add({.op = kConstant, .value = whole ? static_cast<Number>(integer) : decimal});
  }

  absl::StatusOr<int> Named(absl::string_view start, bool sum) {
    Reference reference{.length = Take("#"), .sum = sum};
    do {
      reference.path.emplace_back(Name());
      if (reference.path.back().empty()) return Expected("a number or a field");
    } while (absl::ConsumePrefix(&rest_, "."));
    if (sum && !Take(")")) return Expected("\")\"");
    return Read(reference, start);
  }

  absl::StatusOr<int> Read(const Reference& reference, absl::string_view start) {
    JUIZ_ASSIGN_OR_RETURN(const int slot, resolve_(reference));
    if (!expression_.Reads(slot)) {
      expression_.variables_.push_back({std::string(start.data(), rest_.data()), slot});
    }
    return Add({kVariable, slot});
  }

  absl::string_view Name() {
    size_t size = 0;
    while (size < rest_.size() && (absl::ascii_isalnum(rest_[size]) || rest_[size] == '_')) ++size;
    const absl::string_view name = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return name;
  }

  void SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  bool Take(absl::string_view text) {
    SkipSpaces();
    return absl::ConsumePrefix(&rest_, text);
  }

  int Add(const Node& node) {
    expression_.nodes_.push_back(node);
    return static_cast<int>(expression_.nodes_.size()) - 1;
  }

  absl::Status Expected(absl::string_view what) const {
    return absl::InvalidArgumentError(absl::StrCat("expected ", what, " at column ",
                                                   expression_.text_.size() - rest_.size() + 1));
  }

  Expression& expression_;
  absl::string_view rest_;
  Resolver resolve_;
  int terms_ = 0;
};

absl::StatusOr<Expression> Expression::Parse(absl::string_view text, Resolver resolve) {
  Expression expression;
  expression.text_ = std::string(text);
  JUIZ_RETURN_IF_ERROR(Reader(expression, resolve).ReadAll());
  return expression;
}

Number Expression::Evaluate(int index, absl::Span<const Number> registers) const {
  using enum Operator;
  const Node& node = nodes_[index];
  const auto left = [&] { return Evaluate(node.left, registers); };
  const auto right = [&] { return Evaluate(node.right, registers); };
  switch (node.op) {
      // clang-format off
    case kConstant:       return node.value;
    case kVariable:       return registers[node.left];
    case kNegate:         return -left();
    case kNot:            return left() == 0;
    case kAbs:            return std::abs(left());
    case kFloor:          return std::floor(left());
    case kMin:            return std::min(left(), right());
    case kMax:            return std::max(left(), right());
    case kPower:          return std::pow(left(), right());
    case kTimes:          return left() * right();
    case kOver:           return left() / right();
    case kModulo:         return std::fmod(left(), right());
    case kPlus:           return left() + right();
    case kMinus:          return left() - right();
    case kEqual:          return left() == right();
    case kUnequal:        return left() != right();
    case kLess:           return left() < right();
    case kLessOrEqual:    return left() <= right();
    case kGreater:        return left() > right();
    case kGreaterOrEqual: return left() >= right();
    case kAnd:            return left() != 0 && right() != 0;
    case kOr:             return left() != 0 || right() != 0;
      // clang-format on
  }
  return 0;
}

std::vector<Expression> Expression::Conjuncts() const {
  if (nodes_.back().op != Operator::kAnd) return {*this};
  std::vector<Expression> parts;
  int first = 0;
  for (const int root : {nodes_.back().left, nodes_.back().right}) {
    // An operand's nodes stand together, and end with its root. Those before them are blanked.
    Expression part = *this;
    part.nodes_.resize(root + 1);
    std::fill_n(part.nodes_.begin(), first, Node{Operator::kConstant});
    std::erase_if(part.variables_, [&](const Variable& variable) {
      return std::ranges::none_of(part.nodes_, [&](const Node& node) {
        return node.op == Operator::kVariable && node.left == variable.slot;
      });
    });
    for (Expression& conjunct : part.Conjuncts()) parts.push_back(std::move(conjunct));
    first = root + 1;
  }
  return parts;
}

Expression::Relation Expression::relation() const {
  using enum Operator;
  const Operator op = nodes_.back().op;
  if (op == kLess || op == kGreater) return Relation::kStrict;
  if (op == kLessOrEqual || op == kGreaterOrEqual) return Relation::kInclusive;
  return op == kEqual ? Relation::kEqual : Relation::kNone;
}

Number Expression::Difference(absl::Span<const Number> registers) const {
  return Evaluate(nodes_.back().left, registers) - Evaluate(nodes_.back().right, registers);
}

bool Expression::has_modulo() const {
  return std::ranges::count(nodes_, Operator::kModulo, &Node::op) > 0;
}

bool Expression::Reads(int slot) const {
  return std::ranges::count(variables_, slot, &Variable::slot) > 0;
}

std::string FormatNumber(Number number) {
  if (number == std::floor(number) && std::abs(number) < 1e20L) {
    return absl::StrFormat("%.0f", number + 0);
  }
  char text[32];
  return {text, std::to_chars(text, std::end(text), static_cast<double>(number)).ptr};
}

}  // namespace juiz::schema
