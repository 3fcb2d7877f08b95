// Reading an expression: the names of fields, and the paths that lead into them.

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/schema/compile/expression_reader.h"
#include "services/schema/compile/rule_compiler.h"

namespace juiz::schema {

bool Expression::Reader::IsOutsideLoops(int index) const {
  const Node& node = expression_.nodes_[index];
  return node.op == kField || (node.op == kMember && IsOutsideLoops(node.operands[0]));
}

Expression::Reader::Type Expression::Reader::TypeOfItem(const Field& field) {
  return field.record                       ? Type::kMessage
         : field.kind == Field::Kind::kWord ? Type::kWord
         : field.kind == Field::Kind::kEnum ? Type::kEnum
                                            : Type::kNumber;
}

Expression::Reader::Term Expression::Reader::OfField(int node, Field& field, bool is_current) {
  field.kept = true;
  return {node, field.repeated || !field.tag.empty() ? Type::kList : TypeOfItem(field), &field,
          is_current};
}

Expression::Reader::Term Expression::Reader::Inside(const Term& whole, int node) {
  return {node, whole.type == Type::kWord ? Type::kLetter : TypeOfItem(*whole.field), whole.field};
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Path(bool spreads) {
  const int begin = Column();
  const absl::string_view first = Name();
  if (first.empty()) return Expected("a number or a field");
  Term term{};
  if (const Loop* loop = FindLoop(first)) {
    term = ItemOf(*loop, begin);
  } else {
    Field* field = scope_ == nullptr ? nullptr : scope_->Find(first);
    if (field == nullptr) return Wrong(first, " is no field here");
    JUIZ_RETURN_IF_ERROR(scope_->CheckReadable(*field));
    term = OfField(Add({.op = kField, .field = field}, begin), *field, false);
  }
  while (true) {
    const std::string text(expression_.TextOf(term.node));
    const bool has_items = term.type == Type::kList || term.type == Type::kWord;
    if (++terms_ > kMaxTerms) return Wrong("more than ", kMaxTerms, " terms");
    if (!absl::StartsWith(rest_, "[]") && absl::ConsumePrefix(&rest_, "[")) {
      if (!has_items) return Wrong(text, " is no list or word");
      JUIZ_ASSIGN_OR_RETURN(term, Subscript(term, begin));
      continue;
    }
    if (absl::StartsWith(rest_, "..") || !absl::ConsumePrefix(&rest_, ".")) return term;
    const absl::string_view name = Name();
    if (term.type == Type::kList && spreads) {
      PushItems("", term);
      term = ItemOf(loops_.back(), begin);
    } else if (term.type == Type::kList) {
      return Wrong(text, " has many values; give it an index, or go through it with a loop");
    }
    Field* member = term.type == Type::kMessage ? FindField(*term.field->record, name) : nullptr;
    if (member == nullptr) return Wrong(text, " has no field ", name);
    const int node = Add({.op = kMember, .operands = {term.node, -1, -1}, .field = member}, begin);
    term = OfField(node, *member, term.is_current);
  }
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Subscript(const Term& whole,
                                                                       int begin) {
  JUIZ_ASSIGN_OR_RETURN(const int first, Whole());
  if (Take("]")) return Inside(whole, Add({kIndex, {whole.node, first, -1}}, begin));
  if (!Take("..")) return Expected("\"]\"");
  if (whole.type != Type::kWord) return Wrong("only a word can be cut with ..");
  JUIZ_ASSIGN_OR_RETURN(const int last, WholeThen("]"));
  return Term{Add({kSlice, {whole.node, first, last}}, begin), Type::kSlice, whole.field};
}

Expression::Reader::Term Expression::Reader::Load(Term part, int begin) {
  if (part.field == nullptr || part.type > Type::kEnum) return part;
  const bool has_register = part.is_current && part.type != Type::kLetter;
  part.node = Add({.op = kLoad,
                   .operands = {part.node, -1, -1},
                   .slot = has_register ? scope_->ValueSlot(*part.field) : -1,
                   .field = part.field},
                  begin);
  return part;
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Named(int begin) {
  if (!LooksIntoLists()) {
    Reference reference{.length = Take("#")};
    JUIZ_RETURN_IF_ERROR(ReadNames(reference));
    reference.each = reference.length && absl::ConsumePrefix(&rest_, "[]");
    return Register(reference, begin);
  }
  const bool length = Take("#");
  JUIZ_ASSIGN_OR_RETURN(Term part, Path(/*spreads=*/false));
  if (!length) return Load(part, begin);
  if (part.type == Type::kList && absl::ConsumePrefix(&rest_, "[]")) {
    const int one = Add({.op = kConstant, .value = 1}, begin);
    const bool is_current = part.is_current && part.field->length.stated;
    part = Inside(part, Add({kIndex, {part.node, one, -1}}, begin));
    part.is_current = is_current;
  }
  if (part.type != Type::kList && part.type != Type::kWord)
    return Wrong(expression_.TextOf(part.node), " has no length");
  const Extent& extent = part.type == Type::kList ? part.field->count : part.field->length;
  return Term{Add({kSize, {part.node, -1, -1}, part.is_current ? extent.slot : -1}, begin)};
}

absl::Status Expression::Reader::ReadNames(Reference& reference) {
  do {
    reference.path.emplace_back(Name());
    if (reference.path.back().empty()) return Expected("a number or a field");
  } while (!absl::StartsWith(rest_, "..") && absl::ConsumePrefix(&rest_, "."));
  return absl::OkStatus();
}

Field* Expression::Reader::FieldAt(const std::vector<std::string>& path) const {
  Field* field = scope_ == nullptr || path.empty() ? nullptr : scope_->Find(path[0]);
  for (size_t i = 1; field != nullptr && i < path.size(); ++i)
    field = field->record ? FindField(*field->record, path[i]) : nullptr;
  return field;
}

absl::StatusOr<Expression::Reader::Term> Expression::Reader::Register(const Reference& reference,
                                                                      int begin) {
  JUIZ_ASSIGN_OR_RETURN(const int slot, resolve_(reference));
  Field* field = reference.length ? nullptr : FieldAt(reference.path);
  if (field != nullptr && field->kind != Field::Kind::kEnum) field = nullptr;
  const int node = Add({.op = kVariable, .slot = slot, .field = field}, begin);
  if (!expression_.Reads(slot))
    expression_.variables_.push_back({std::string(expression_.TextOf(node)), slot, field});
  return Term{node, field == nullptr ? Type::kNumber : Type::kEnum, field};
}

bool Expression::Reader::LooksIntoLists() {
  const absl::string_view start = rest_;
  Reference reference{.length = Take("#")};
  const bool is_path = ReadNames(reference).ok();
  const bool is_indexed = absl::StartsWith(rest_, "[") && !absl::StartsWith(rest_, "[]");
  rest_ = start;
  if (!is_path) return false;
  const Field* field = FieldAt(reference.path);
  const bool is_word = field != nullptr && field->kind == Field::Kind::kWord && !field->repeated;
  return is_indexed || FindLoop(reference.path[0]) != nullptr || (is_word && !reference.length);
}

}  // namespace juiz::schema
