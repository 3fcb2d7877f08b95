// Reading an expression: operators, and the types of their operands.

#include "services/schema/compile/expression_reader.h"

#include <algorithm>

#include "google/protobuf/descriptor.h"
#include "services/base/text.h"
#include "services/schema/plan.h"

namespace juiz::schema {

absl::StatusOr<int> Expression::Reader::Whole() { return AsNumber(AnyWhole()); }

absl::StatusOr<Expression::Reader::Term> Expression::Reader::AnyWhole() {
  const int begin = Column();
  JUIZ_ASSIGN_OR_RETURN(const Term first, Binary(0));
  if (!Take("?")) return first;
  JUIZ_ASSIGN_OR_RETURN(const int condition, AsNumber(first));
  JUIZ_ASSIGN_OR_RETURN(const int yes, WholeThen(":"));
  JUIZ_ASSIGN_OR_RETURN(const int no, Whole());
  return Term{Add({kConditional, {condition, yes, no}}, begin)};
}

absl::StatusOr<int> Expression::Reader::WholeThen(absl::string_view closer) {
  JUIZ_ASSIGN_OR_RETURN(const int node, Whole());
  if (!Take(closer)) return Expected(Quoted(closer));
  return node;
}

absl::StatusOr<int> Expression::Reader::AsNumber(const absl::StatusOr<Term>& term) const {
  JUIZ_RETURN_IF_ERROR(term.status());
  if (term->type == Type::kNumber) return term->node;
  return Wrong(expression_.TextOf(term->node),
               term->type == Type::kList ? " has many values; use # or sum()" : " is not a number");
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Binary(int lowest) {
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
  const int begin = Column();
  JUIZ_ASSIGN_OR_RETURN(Term left, Operand());
  bool compared = false;
  while (true) {
    const auto* next = std::ranges::find_if(kOperators, [&](const auto& candidate) {
      return candidate.precedence >= lowest && Take(candidate.text);
    });
    if (next == std::end(kOperators)) return left;
    if (compared && next->precedence == kComparison)
      return Wrong("comparisons do not chain; join them with &&");
    compared = next->precedence == kComparison;
    JUIZ_ASSIGN_OR_RETURN(Term right, Binary(next->precedence + (next->op != kPower)));
    const bool subtracts_letters =
        next->op == kMinus && (left.type == Type::kLetter || right.type == Type::kLetter);
    if (compared || subtracts_letters) JUIZ_RETURN_IF_ERROR(MakeComparable(left, right));
    JUIZ_ASSIGN_OR_RETURN(const int first, AsNumber(left));
    JUIZ_ASSIGN_OR_RETURN(const int second, AsNumber(right));
    left = {Add({next->op, {first, second, -1}}, begin)};
  }
}

absl::Status Expression::Reader::MakeComparable(Term& left, Term& right) {
  const auto is_word = [](const Term& term) {
    return term.type == Type::kWord || term.type == Type::kSlice || term.type == Type::kLiteral;
  };
  if (is_word(left) && is_word(right) && (left.field != nullptr || right.field != nullptr)) {
    for (const Term* word : {&left, &right}) expression_.nodes_[word->node].field = word->field;
    left = {Add({kOrder, {left.node, right.node, -1}}, expression_.nodes_[left.node].begin)};
    right = {Add({kConstant}, Column())};
    return absl::OkStatus();
  }
  Term& value = left.type == Type::kLiteral ? right : left;
  Term& other = left.type == Type::kLiteral ? left : right;
  if (value.type != Type::kLetter && value.type != Type::kEnum) return absl::OkStatus();
  if (other.type == Type::kLiteral) {
    Node& node = expression_.nodes_[other.node];
    const std::string& text = expression_.literals_[node.slot];
    const auto word = std::ranges::find(value.field->words, text, &EnumWord::text);
    if (value.type == Type::kLetter && text.size() != 1)
      return Wrong(Quoted(text), " is not one letter");
    if (value.type == Type::kEnum && word == value.field->words.end())
      return Wrong(Quoted(text), " is no word of ", value.field->name);
    node.op = kConstant;
    node.value = value.type == Type::kLetter ? static_cast<unsigned char>(text[0])
                                             : word - value.field->words.begin();
  } else if (other.type != value.type ||
             other.field->descriptor->enum_type() != value.field->descriptor->enum_type()) {
    return absl::OkStatus();
  }
  left.type = right.type = Type::kNumber;
  return absl::OkStatus();
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Operand() {
  if (++terms_ > kMaxTerms) return Wrong("more than ", kMaxTerms, " terms");
  const int begin = Column();
  if (Take("(")) {
    JUIZ_ASSIGN_OR_RETURN(const int inner, WholeThen(")"));
    return Term{inner};
  }
  for (const auto& [text, op] : {std::pair("-", kNegate), std::pair("!", kNot)}) {
    if (!Take(text)) continue;
    JUIZ_ASSIGN_OR_RETURN(const int operand, AsNumber(Binary(kUnary)));
    return Term{Add({op, {operand, -1, -1}}, begin)};
  }
  if (!rest_.empty() && absl::ascii_isdigit(rest_[0])) return Numeral();
  if (Take("'")) return Literal(begin);
  const absl::string_view start = rest_;
  if (Take("@")) return Register(Reference{}, begin);
  const absl::string_view name = Name();
  if (!name.empty() && Take("(")) {
    JUIZ_ASSIGN_OR_RETURN(const int call, Call(name, begin));
    return Term{call};
  }
  rest_ = start;
  return Named(begin);
}

int Expression::Reader::Add(Node node, int begin) {
  node.begin = begin;
  node.end = static_cast<int>(expression_.text_.size() - rest_.size());
  expression_.nodes_.push_back(std::move(node));
  return expression_.root();
}

absl::StatusOr<Expression> Expression::Parse(absl::string_view text, Resolver resolve,
                                             FieldScope* scope) {
  Expression expression;
  expression.text_ = std::string(text);
  JUIZ_RETURN_IF_ERROR(Reader(expression, resolve, scope).ReadAll());
  return expression.Part(expression.root());
}

}  // namespace juiz::schema
