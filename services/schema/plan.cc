#include "services/schema/plan.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "services/schema/value.h"

namespace juiz::schema {

bool Extent::never_zero() const {
  const auto positive = [](const std::optional<Expression>& rule) {
    return rule && rule->constant() && rule->Evaluate({}) >= 1;
  };
  return positive(exact) || positive(bounds.min);
}

Number Cursor::Evaluate(const Expression& expression) const {
  Evaluator evaluator = EvaluatorOf(expression);
  const Number value = evaluator.Evaluate(expression.root());
  return evaluator.missed() ? NAN : value;
}

Number Cursor::Difference(const Expression& comparison) const {
  Evaluator evaluator = EvaluatorOf(comparison);
  const auto& sides = comparison.nodes().back().operands;
  return evaluator.Evaluate(sides[0]) - evaluator.Evaluate(sides[1]);
}

void Cursor::Keep(const Record& record, Value& message) {
  message.parts().resize(record.fields.size());
  for (const Field& field : record.fields) {
    if (field.kept) kept_.Hold(field, message[field]);
  }
}

Number Cursor::Expected(const Extent& extent) const {
  return extent.stated ? registers_[extent.slot] : std::floor(Evaluate(*extent.exact));
}

std::string Cursor::Path(const Field& field) const {
  const Field* parent = field.owner->parent;
  return parent == nullptr ? field.name : absl::StrCat(ItemPath(*parent), ".", field.name);
}

std::string Cursor::ItemPath(const Field& field) const {
  return field.repeated ? absl::StrCat(Path(field), "[", indices_[field.id], "]") : Path(field);
}

std::string Cursor::Describe(const Expression& expression) const {
  const Number number = Evaluate(expression);
  if (std::isnan(number) && expression.reads_lists())
    return expression.text() + ", whose index is out of range";
  const std::string value = FormatNumber(number);
  return expression.constant() ? value : absl::StrCat(value, " (", expression.text(), ")");
}

std::string Cursor::DescribeExpected(const Extent& extent) const {
  return extent.stated ? FormatNumber(Expected(extent)) : Describe(*extent.exact);
}

std::string DescribeExtentItem(const Cursor& cursor, const Item& item) {
  std::string text = "#" + cursor.Path(item.fields.empty() ? *item.field : *item.fields[0]);
  for (size_t i = 1; i <= item.fields.size(); ++i) {
    absl::StrAppend(&text, ".", (i < item.fields.size() ? item.fields[i] : item.field)->name);
  }
  if (item.kind == Item::Kind::kLength && item.field->repeated) text += "[]";
  return text;
}

}  // namespace juiz::schema
