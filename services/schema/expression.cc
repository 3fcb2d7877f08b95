#include "services/schema/expression.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "services/schema/evaluator.h"

namespace juiz::schema {

Number Expression::Evaluate(absl::Span<const Number> registers) const {
  return reads_lists_ ? NAN : Evaluator(*this, registers, nullptr).Evaluate(root());
}

int Expression::Copy(const Expression& from, int index, bool as_registers) {
  using enum Operator;
  Node node = from.nodes_[index];
  if (as_registers && (node.op == kLoad || node.op == kSize) && node.slot >= 0) {
    node.op = kVariable;
    node.operands = {-1, -1, -1};
    if (!Reads(node.slot)) variables_.push_back({std::string(from.TextOf(index)), node.slot});
  }
  for (int& operand : node.operands) {
    if (operand >= 0) operand = Copy(from, operand, as_registers);
  }
  if (node.op == kVariable && !Reads(node.slot))
    variables_.push_back(*std::ranges::find(from.variables_, node.slot, &Variable::slot));
  reads_lists_ |= node.op >= kField;
  nodes_.push_back(node);
  return root();
}

Expression Expression::Part(int root) const {
  Expression part = *this;
  part.nodes_.clear();
  part.variables_.clear();
  part.reads_lists_ = false;
  part.Copy(*this, root, /*as_registers=*/false);
  return part;
}

std::optional<Expression> Expression::ForCurrentItems(int root) const {
  Expression part;
  part.text_ = text_;
  part.Copy(*this, root, /*as_registers=*/true);
  return part.reads_lists_ ? std::nullopt : std::optional(std::move(part));
}

Expression Expression::WithOperand(int position, int node) const {
  Expression changed = *this;
  changed.nodes_.back().operands.at(position) = node;
  return changed;
}

std::vector<Expression> Expression::Conjuncts() const {
  if (nodes_.back().op != Operator::kAnd) return {*this};
  std::vector<Expression> parts = Part(nodes_.back().operands[0]).Conjuncts();
  for (Expression& part : Part(nodes_.back().operands[1]).Conjuncts())
    parts.push_back(std::move(part));
  return parts;
}

Expression::Relation Expression::relation() const {
  using enum Operator;
  const Operator op = nodes_.back().op;
  if (op == kLess || op == kGreater) return Relation::kStrict;
  if (op == kLessOrEqual || op == kGreaterOrEqual) return Relation::kInclusive;
  return op == kEqual ? Relation::kEqual : Relation::kNone;
}

bool Expression::Has(Operator op) const { return std::ranges::count(nodes_, op, &Node::op) > 0; }

bool Expression::Reads(int slot) const {
  return std::ranges::count(variables_, slot, &Variable::slot) > 0;
}

absl::string_view Expression::TextOf(int node) const {
  const Node& found = nodes_[node];
  return absl::StripAsciiWhitespace(
      absl::string_view(text_).substr(found.begin, found.end - found.begin));
}

std::string FormatNumber(Number number) {
  if (number == std::floor(number) && std::abs(number) < 1e20L) {
    return absl::StrFormat("%.0f", number + 0);
  }
  char text[32];
  return {text, std::to_chars(text, std::end(text), static_cast<double>(number)).ptr};
}

}  // namespace juiz::schema
