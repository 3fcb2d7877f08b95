#include "services/schema/plan.h"

#include <cmath>

#include "absl/strings/str_cat.h"

namespace juiz::schema {

bool Extent::never_zero() const {
  const auto positive = [](const std::optional<Expression>& rule) {
    return rule && rule->constant() && rule->Evaluate({}) >= 1;
  };
  return positive(exact) || positive(bounds.min);
}

bool Walk::Holds(const Expression& condition) const {
  const Number value = Evaluate(condition);
  return value != 0 && !std::isnan(value);
}

Number Walk::Expected(const Extent& extent) const {
  return extent.stated ? registers_[extent.slot] : std::floor(Evaluate(*extent.exact));
}

std::string Walk::Path(const Field& field) const {
  const Field* parent = field.owner->parent;
  return parent == nullptr ? field.name : absl::StrCat(ItemPath(*parent), ".", field.name);
}

std::string Walk::ItemPath(const Field& field) const {
  return field.repeated ? absl::StrCat(Path(field), "[", indices_[field.id], "]") : Path(field);
}

std::string Walk::Describe(const Expression& expression) const {
  const std::string value = FormatNumber(Evaluate(expression));
  return expression.constant() ? value : absl::StrCat(value, " (", expression.text(), ")");
}

std::string Walk::DescribeExpected(const Extent& extent) const {
  return extent.stated ? FormatNumber(Expected(extent)) : Describe(*extent.exact);
}

std::string DescribeExtentItem(const Walk& walk, const Item& item) {
  std::string text = "#" + walk.Path(item.fields.empty() ? *item.field : *item.fields[0]);
  for (size_t i = 1; i <= item.fields.size(); ++i) {
    absl::StrAppend(&text, ".", (i < item.fields.size() ? item.fields[i] : item.field)->name);
  }
  if (item.kind == Item::Kind::kLength && item.field->repeated) text += "[]";
  return text;
}

}  // namespace juiz::schema
