#include "services/schema/circumstances.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/text.h"

namespace juiz::schema {
namespace {

std::string Show(const Expression& expression, int index, Evaluator& evaluator) {
  const Number value = evaluator.Evaluate(index);
  const Expression::Node& node = expression.nodes()[index];
  if (node.op != Expression::Operator::kLoad || std::isnan(value)) return FormatNumber(value);
  if (node.field->kind == Field::Kind::kWord)
    return Quoted(std::string(1, static_cast<char>(value)));
  return node.field->words.empty() ? FormatNumber(value)
                                   : node.field->words[static_cast<size_t>(value)].text;
}

}  // namespace

std::string Circumstances(const Expression& condition, Cursor& cursor) {
  using enum Expression::Operator;
  std::vector<std::string> facts;
  for (const Expression::Variable& variable : condition.variables()) {
    const Number value = cursor[variable.slot];
    facts.push_back(absl::StrCat(variable.text, " is ",
                                 variable.field
                                     ? variable.field->words[static_cast<size_t>(value)].text
                                     : FormatNumber(value)));
  }
  for (const Expression& part :
       condition.reads_lists() ? condition.Conjuncts() : std::vector<Expression>()) {
    Evaluator evaluator = cursor.EvaluatorOf(part);
    cursor.kept().Forget();
    if (evaluator.Holds(part.root())) continue;
    if (evaluator.missed()) facts.emplace_back("an index is out of its range");
    // The loops have stopped where it fails.
    const Expression::Node* node = &part.nodes().back();
    for (; node->op == kAll && !evaluator.missed(); node = &part.nodes()[node->operands[1]]) {
      const Evaluator::Place& place = evaluator.place(node->slot);
      if (const std::string& name = part.loop_names()[node->slot]; !name.empty())
        facts.push_back(
            absl::StrCat(name, place.list ? " is item " : " is ", FormatNumber(place.position)));
    }
    for (const int side : node->operands) {
      if (side < 0 || evaluator.missed() || !node->is_comparison()) break;
      if (const auto op = part.nodes()[side].op; op == kLoad || op >= kSum)
        facts.push_back(absl::StrCat(part.TextOf(side), " is ", Show(part, side, evaluator)));
    }
    break;
  }
  return facts.empty() ? "" : ": " + absl::StrJoin(facts, ", ");
}

}  // namespace juiz::schema
