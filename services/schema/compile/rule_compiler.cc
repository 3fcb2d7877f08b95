#include "services/schema/compile/rule_compiler.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "juiz/v1/options.pb.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz::schema {
namespace {

using Kind = Field::Kind;

constexpr uint32_t kMaxDecimals = 20;
constexpr char kNotYetRead[] = "has not been read by then; state the rule with (juiz.v1.require)";
constexpr uint32_t kMaxDigits = 64;
constexpr size_t kMaxGroups = 64;
constexpr size_t kMaxPatternStates = 2048;
// The generator keeps a copy of a condition for each of the parts that && joins.
constexpr size_t kMaxConditionBytes = 64 * kKiB;

const v1::Rule& RuleOf(const Field& field) {
  return field.descriptor->options().GetExtension(v1::rule);
}

bool IsNumber(const Field& field) {
  return field.kind == Kind::kInteger || field.kind == Kind::kDecimal;
}

absl::Status CheckRulesFit(const Field& field) {
  const v1::Rule& rule = RuleOf(field);
  const bool word = field.kind == Kind::kWord;
  const bool rises = rule.increasing() || rule.non_decreasing();
  const bool falls = rule.decreasing() || rule.non_increasing();
  const struct {
    bool used;
    bool fits;
    const char* message;
  } uses[] = {
      {!(rule.min() + rule.max()).empty(), IsNumber(field), "min and max are for numbers"},
      {!(rule.count() + rule.min_count() + rule.max_count()).empty(), field.repeated,
       "count, min_count and max_count are for lists"},
      {!(rule.length() + rule.min_length() + rule.max_length() + rule.alphabet()).empty(), word,
       "length, min_length, max_length and alphabet are for words"},
      {rule.has_decimals(), field.kind == Kind::kDecimal && rule.decimals() <= kMaxDecimals,
       "decimals is for doubles, and is at most 20"},
      {rule.distinct(), field.repeated, "distinct is for lists"},
      {rises, field.repeated && (word || IsNumber(field) || !rule.order_by().empty()),
       "increasing and non_decreasing are for lists of numbers or words, or go with order_by"},
      {falls, field.repeated && (word || IsNumber(field) || !rule.order_by().empty()),
       "decreasing and non_increasing are for lists of numbers or words, or go with order_by"},
      {rises, !falls, "a list has only one order"},
      {!rule.order_by().empty(), field.record && (rises || falls),
       "order_by is for lists of messages, and goes with an order such as increasing"},
      {rule.has_tree() && !rule.tree().parents(), field.repeated && field.kind == Kind::kMessage,
       "tree is for lists of messages"},
      {rule.tree().parents(), field.repeated && field.kind == Kind::kInteger,
       "a tree of parents is for lists of integers"},
      {rule.tree().parents_first(), rule.tree().parents(), "parents_first goes with parents"},
      {!rule.pattern().empty(), word, "pattern is for words"},
      {rule.digits() > 0, field.kind == Kind::kInteger && rule.digits() <= kMaxDigits,
       "digits is for integers, and is at most 64"},
      {rule.exact_decimals(), rule.has_decimals(), "exact_decimals goes with decimals"},
      {!rule.among().empty(), word || field.kind == Kind::kInteger,
       "among is for integers and words"},
      {rule.has_graph(), field.repeated && field.kind == Kind::kMessage && !rule.has_tree(),
       "graph is for lists of messages that are not trees"},
      {!rule.distinct_fields().empty(), field.repeated && field.kind == Kind::kMessage,
       "distinct_fields is for lists of messages"},
      {!rule.until().empty(), field.repeated && !field.count.stated && rule.count().empty(),
       "until is for lists that have no count"},
      {!rule.until().empty(), rule.until().size() <= kMaxFixedText, "until takes over 1 KiB"},
      {rule.spaces(), word, "spaces is for words"},
      {rule.allow_empty(), word && !field.repeated, "allow_empty is for a word that is no list"},
  };
  for (const auto& use : uses) {
    if (use.used && !use.fits) return Faulty(field, use.message);
  }
  return absl::OkStatus();
}

absl::Status CheckNotEmpty(const Field& field, const Bounds& bounds) {
  if (bounds.min && bounds.max && bounds.min->constant() && bounds.max->constant() &&
      bounds.min->Evaluate({}) > bounds.max->Evaluate({})) {
    return Faulty(field, absl::StrCat("nothing lies between ", bounds.min->text(), " and ",
                                      bounds.max->text()));
  }
  return absl::OkStatus();
}

std::bitset<256> ParseAlphabet(absl::string_view text) {
  std::bitset<256> allowed;
  for (size_t i = 0; i < text.size(); ++i) {
    const int first = static_cast<unsigned char>(text[i]);
    if (i + 2 < text.size() && text[i + 1] == '-' && text[i + 2] > text[i]) i += 2;
    for (int c = first; c <= static_cast<unsigned char>(text[i]); ++c) allowed.set(c);
  }
  return allowed;
}

absl::Status Unusable(const Reference& reference, absl::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat(absl::StrJoin(reference.path, "."), " ", why));
}

}  // namespace

Field* FindField(Record& record, absl::string_view name) {
  const auto found = std::ranges::find(record.fields, std::string(name), &Field::name);
  return found == record.fields.end() ? nullptr : &*found;
}

// What an expression in one message may name.
class RuleCompiler::Scope final : public FieldScope {
 public:
  Scope(RuleCompiler& compiler, Record& record) : compiler_(compiler), record_(record) {}

  // The nearest message that has the name.
  Field* Find(absl::string_view name) override {
    for (Record* record = &record_;; record = record->parent->owner) {
      Field* field = FindField(*record, name);
      if (field != nullptr || record->parent == nullptr) return field;
    }
  }

  absl::Status CheckReadable(const Field& field) override {
    if (compiler_.ended_.contains(&field)) return absl::OkStatus();
    return Unusable({{field.name}}, kNotYetRead);
  }

  int ValueSlot(Field& field) override { return compiler_.ValueSlot(field); }

  absl::StatusOr<Pattern> CompilePattern(absl::string_view text) override {
    return compiler_.CompilePattern(text);
  }

 private:
  RuleCompiler& compiler_;
  Record& record_;
};

absl::Status RuleCompiler::StateExtent(Field& field, bool word) {
  Extent& extent = word ? field.length : field.count;
  if (extent.stated || HasBegun(field)) {
    return Faulty(field, word ? "its length may stand once in the layout, before the word"
                              : "its count may stand once in the layout, before the list");
  }
  JUIZ_RETURN_IF_ERROR(CompileExtent(field, word));
  extent.stated = true;
  return absl::OkStatus();
}

absl::Status RuleCompiler::Begin(Field& field) {
  if (!begun_.insert(&field).second) return Faulty(field, "it stands twice in the layout");
  JUIZ_RETURN_IF_ERROR(CheckRulesFit(field));
  const v1::Rule& rule = RuleOf(field);
  if (field.repeated && !field.count.stated) {
    JUIZ_RETURN_IF_ERROR(CompileExtent(field, /*word=*/false));
  }
  if (field.kind == Kind::kWord && !field.length.stated) {
    JUIZ_RETURN_IF_ERROR(CompileExtent(field, /*word=*/true));
  }
  JUIZ_RETURN_IF_ERROR(CompileBounds(field));
  if (rule.has_decimals()) field.decimals = rule.decimals();
  field.alphabet_text = rule.alphabet();
  if (!rule.alphabet().empty()) field.alphabet = ParseAlphabet(rule.alphabet());
  field.spaces = rule.spaces();
  field.allow_empty = rule.allow_empty();
  for (const absl::string_view word :
       absl::StrSplit(rule.until(), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    absl::StrAppend(&field.until, word, " ");
  }
  field.distinct = rule.distinct();
  field.strictly = rule.increasing() || rule.decreasing();
  field.descending = rule.decreasing() || rule.non_increasing();
  field.ordered = field.strictly || field.descending || rule.non_decreasing();
  if (IsNumber(field) && field.ordered) ValueSlot(field);
  field.digits = static_cast<int>(rule.digits());
  field.exact_decimals = rule.exact_decimals();
  if (!rule.pattern().empty()) {
    absl::StatusOr<Pattern> pattern = CompilePattern(rule.pattern());
    if (!pattern.ok()) return Faulty(field, pattern.status().message(), rule.pattern());
    field.pattern = *std::move(pattern);
  }
  return CompileAmong(field);
}

absl::StatusOr<Pattern> RuleCompiler::CompilePattern(absl::string_view text) {
  absl::StatusOr<Pattern> pattern = Pattern::Compile(text);
  if (!pattern.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("pattern ", Quoted(text), ": ", pattern.status().message()));
  }
  pattern_states_ += pattern->next.size();
  if (pattern_states_ > kMaxPatternStates)
    return absl::InvalidArgumentError("the schema's patterns are too large");
  return pattern;
}

absl::Status RuleCompiler::CompileAmong(Field& field) {
  const std::string& text = RuleOf(field).among();
  if (text.empty()) return absl::OkStatus();
  const std::vector<std::string> path = absl::StrSplit(text, '.');
  Field* const list = Scope(*this, *field.owner).Find(path[0]);
  Field* member = list;
  for (size_t i = 1; member != nullptr && i < path.size(); ++i) {
    member->kept = true;
    member = member->record ? FindField(*member->record, path[i]) : nullptr;
  }
  if (member == nullptr || member->kind != field.kind || !list->repeated || !ended_.contains(list))
    return Faulty(field, "among must name an earlier list of its kind, or a field in one", text);
  member->kept = field.kept = true;
  field.among = {list, member};
  return absl::OkStatus();
}

absl::Status RuleCompiler::CompileOrder(Field& field) {
  for (const std::string& name : RuleOf(field).order_by()) {
    Field* key = FindField(*field.record, name);
    if (key == nullptr || key->record || key->repeated || !key->tag.empty()) {
      return Faulty(field, absl::StrCat("order_by must name numbers, words or enums of ",
                                        field.record->descriptor->name()));
    }
    key->kept = field.kept = true;
    field.order_by.push_back(key);
  }
  return absl::OkStatus();
}

absl::Status RuleCompiler::End(Field& field) {
  ended_.insert(&field);
  const v1::Rule& rule = RuleOf(field);
  if (rule.has_tree()) {
    JUIZ_RETURN_IF_ERROR(CompileGraph(field, "tree", rule.tree()));
    field.graph->connected = field.graph->acyclic = true;
    field.graph->parents_first = rule.tree().parents_first();
  } else if (rule.has_graph()) {
    JUIZ_RETURN_IF_ERROR(CompileGraph(field, "graph", rule.graph()));
    field.graph->simple = rule.graph().simple();
    field.graph->connected = rule.graph().connected();
    field.graph->acyclic = rule.graph().acyclic();
    field.graph->directed = rule.graph().directed();
    field.graph->pseudoforest = rule.graph().pseudoforest();
  }
  JUIZ_RETURN_IF_ERROR(CompileOrder(field));
  return CompileDistinctFields(field);
}

absl::Status RuleCompiler::End(Record& record) {
  const auto& options = record.descriptor->options();
  for (const std::string& text : options.GetRepeatedExtension(v1::require))
    JUIZ_RETURN_IF_ERROR(CompileCondition(record, "require", text, record.requirements));
  for (const std::string& text : options.GetRepeatedExtension(v1::produce_only))
    JUIZ_RETURN_IF_ERROR(CompileCondition(record, "produce_only", text, record.produce_only));
  const size_t common = record.requirements.size();
  for (const v1::GroupRule& group : options.GetRepeatedExtension(v1::group)) {
    if (std::ranges::count(plan_.groups, group.name()) == 0) plan_.groups.push_back(group.name());
    if (group.name().empty() || Printable(group.name()) != group.name() ||
        plan_.groups.size() > kMaxGroups)
      return Faulty(record, "each group needs a name, and there may be 64", group.name());
    // The other groups' conditions are compiled only to find their faults.
    std::vector<Expression> conditions;
    for (const std::string& text : group.require())
      JUIZ_RETURN_IF_ERROR(CompileCondition(record, "require", text, conditions));
    if (group.name() != plan_.group) continue;
    // Each part has a limit of its own for the group's tests to reach.
    for (const Expression& condition : conditions)
      std::ranges::move(condition.Conjuncts(), std::back_inserter(record.requirements));
  }
  record.group_rules = record.requirements.size() - common;
  return absl::OkStatus();
}

absl::Status RuleCompiler::CompileCondition(Record& record, absl::string_view option,
                                            const std::string& text,
                                            std::vector<Expression>& conditions) {
  condition_bytes_ += text.size();
  if (condition_bytes_ > kMaxConditionBytes)
    return Faulty(record, "the schema's conditions take over 64 KiB");
  Scope scope(*this, record);
  absl::StatusOr<Expression> condition = Expression::Parse(
      text, [&](const Reference& reference) { return Resolve(record, reference); }, &scope);
  if (!condition.ok()) {
    return Faulty(
        record, absl::StrCat(option, " ", Quoted(text), ": ", condition.status().message()), text);
  }
  conditions.push_back(*std::move(condition));
  return absl::OkStatus();
}

absl::Status RuleCompiler::CompileExtent(Field& field, bool word) {
  const v1::Rule& rule = RuleOf(field);
  Extent& extent = word ? field.length : field.count;
  extent.slot = plan_.register_count++;
  if (word) {
    JUIZ_RETURN_IF_ERROR(Compile(field, "length", rule.length(), extent.exact));
    JUIZ_RETURN_IF_ERROR(Compile(field, "min_length", rule.min_length(), extent.bounds.min));
    JUIZ_RETURN_IF_ERROR(Compile(field, "max_length", rule.max_length(), extent.bounds.max));
  } else {
    JUIZ_RETURN_IF_ERROR(Compile(field, "count", rule.count(), extent.exact));
    JUIZ_RETURN_IF_ERROR(Compile(field, "min_count", rule.min_count(), extent.bounds.min));
    JUIZ_RETURN_IF_ERROR(Compile(field, "max_count", rule.max_count(), extent.bounds.max));
  }
  return CheckNotEmpty(field, extent.bounds);
}

absl::Status RuleCompiler::CompileBounds(Field& field) {
  Bounds& bounds = field.bounds;
  JUIZ_RETURN_IF_ERROR(Compile(field, "min", RuleOf(field).min(), bounds.min));
  JUIZ_RETURN_IF_ERROR(Compile(field, "max", RuleOf(field).max(), bounds.max));
  JUIZ_RETURN_IF_ERROR(CheckNotEmpty(field, bounds));
  if (field.kind != Kind::kInteger) return absl::OkStatus();

  const auto low = static_cast<Number>(field.low);
  const auto high = static_cast<Number>(field.high);
  for (const std::optional<Expression>* bound : {&bounds.min, &bounds.max}) {
    if (!*bound) continue;
    if (!(*bound)->constant()) {
      field.bounds_vary = true;
      continue;
    }
    const Number value = (*bound)->Evaluate({});
    if (!(value >= low && value <= high)) {
      return Faulty(field, absl::StrCat("the bound ", (*bound)->text(), " does not fit in ",
                                        field.descriptor->type_name()));
    }
    if (bound == &bounds.min) field.low = absl::int128(std::ceil(value));
    if (bound == &bounds.max) field.high = absl::int128(std::floor(value));
  }
  return absl::OkStatus();
}

template <typename Rule>
absl::Status RuleCompiler::CompileGraph(Field& field, const std::string& name, const Rule& rule) {
  std::optional<Expression> nodes;
  JUIZ_RETURN_IF_ERROR(Compile(field, name + ".nodes", rule.nodes(), nodes));
  if (!nodes) return Faulty(field, name + " needs nodes");
  GraphRule& graph = field.graph.emplace(
      GraphRule{*std::move(nodes), nullptr, nullptr, rule.zero_based() ? 0 : 1});
  JUIZ_RETURN_IF_ERROR(Compile(field, name + ".max_degree", rule.max_degree(), graph.max_degree));
  const std::string& neighbors = RuleOf(field).graph().neighbors();
  if (field.record && neighbors.empty()) {
    graph.from = IntegerOfItem(field, rule.from());
    graph.to = IntegerOfItem(field, rule.to());
    if (graph.from != nullptr && graph.to != nullptr && graph.from != graph.to)
      return absl::OkStatus();
    return Faulty(field,
                  absl::StrCat(name, ".from and ", name, ".to must name two integer fields of ",
                               field.record->descriptor->name()));
  }
  if (!(rule.from() + rule.to()).empty())
    return Faulty(field, "from and to do not go with parents or neighbors");
  Field* to = field.record ? FindField(*field.record, neighbors) : &field;
  if (to == nullptr || !to->repeated || to->kind != Kind::kInteger)
    return Faulty(field, "graph.neighbors must name a list of integers in its items");
  to->kept = field.kept = true;
  graph.to = to;
  graph.form = field.record ? GraphRule::Form::kNeighbors : GraphRule::Form::kParents;
  return absl::OkStatus();
}

absl::Status RuleCompiler::CompileDistinctFields(Field& field) {
  for (const std::string& name : RuleOf(field).distinct_fields()) {
    const Field* member = IntegerOfItem(field, name);
    if (member == nullptr || std::ranges::count(field.distinct_fields, member) > 0) {
      return Faulty(field, absl::StrCat("distinct_fields must name different integer fields of ",
                                        field.record->descriptor->name()));
    }
    field.distinct_fields.push_back(member);
  }
  return absl::OkStatus();
}

const Field* RuleCompiler::IntegerOfItem(Field& list, absl::string_view name) {
  Field* field = FindField(*list.record, name);
  if (field == nullptr || field->kind != Kind::kInteger || field->repeated || !field->tag.empty()) {
    return nullptr;
  }
  ValueSlot(*field);
  return field;
}

absl::Status RuleCompiler::Compile(Field& field, absl::string_view rule, const std::string& text,
                                   std::optional<Expression>& expression) {
  if (text.empty()) return absl::OkStatus();
  const auto resolve = [&](const Reference& reference) {
    // A rule for each item has the item's own position.
    const bool of_item = !absl::EndsWith(rule, "count") && !absl::StrContains(rule, '.');
    return reference.path.empty() && of_item ? ResolvePosition(&field)
                                             : Resolve(*field.owner, reference);
  };
  Scope scope(*this, *field.owner);
  absl::StatusOr<Expression> parsed = Expression::Parse(text, resolve, &scope);
  // The printer needs sizes, and keeps no list.
  if (parsed.ok() && parsed->reads_lists() && rule != "min" && rule != "max")
    parsed =
        absl::InvalidArgumentError("only min, max and conditions may look into a list or a word");
  if (!parsed.ok()) {
    return Faulty(field, absl::StrCat(rule, " ", Quoted(text), ": ", parsed.status().message()),
                  text);
  }
  expression = *std::move(parsed);
  return absl::OkStatus();
}

absl::StatusOr<int> RuleCompiler::Resolve(Record& scope, const Reference& reference) {
  if (reference.path.empty()) return ResolvePosition(scope.parent);
  Field* field = Scope(*this, scope).Find(reference.path[0]);
  Field* list = nullptr;  // The first list that the path goes through.
  for (size_t i = 1; field != nullptr && i < reference.path.size(); ++i) {
    if (!field->tag.empty() && list == nullptr) break;
    if (field->repeated && list == nullptr) list = field;
    field = field->record ? FindField(*field->record, reference.path[i]) : nullptr;
  }
  if (field == nullptr) return Unusable(reference, "is no field here");
  if (!field->tag.empty() && list == nullptr) {
    return Unusable(reference, "is in a oneof, so it may have no value");
  }
  const bool has_value = IsNumber(*field) || (field->kind == Kind::kEnum && !reference.sum);
  if (reference.length ? !field->repeated && field->kind != Kind::kWord : !has_value) {
    return Unusable(reference, reference.length ? "has no length" : "is not a number");
  }

  if (reference.sum) {
    if (list == nullptr && field->repeated && !reference.length) list = field;
    if (list == nullptr || !ended_.contains(list)) {
      return Unusable(reference, "is not in a list that has been read by then");
    }
    return ResolveSum(*list, *field, reference.length);
  }
  if (reference.each && !field->length.stated)
    return Unusable(reference, "is no list of words whose length the layout has stated");
  const Extent& extent = field->repeated && !reference.each ? field->count : field->length;
  const bool stated = reference.length && extent.stated;
  if ((list != nullptr && !stated) || (field->repeated && !reference.length)) {
    return Unusable(reference, "has many values; use # or sum()");
  }
  if (!stated && !ended_.contains(field)) {
    return Unusable(reference, kNotYetRead);
  }
  return reference.length ? extent.slot : ValueSlot(*field);
}

absl::StatusOr<int> RuleCompiler::ResolvePosition(Field* list) {
  while (list != nullptr && !list->repeated) list = list->owner->parent;
  if (list == nullptr || !HasBegun(*list)) return absl::InvalidArgumentError("@ stands in no list");
  if (list->position_slot < 0) list->position_slot = plan_.register_count++;
  return list->position_slot;
}

int RuleCompiler::ResolveSum(Field& list, Field& field, bool length) {
  const int sum = plan_.register_count++;
  list.resets.push_back(sum);
  if (length) {
    (field.repeated ? field.count : field.length).sums.push_back(sum);
  } else {
    ValueSlot(field);
    field.sums.push_back(sum);
  }
  return sum;
}

int RuleCompiler::ValueSlot(Field& field) {
  if (field.slot < 0) field.slot = plan_.register_count++;
  return field.slot;
}

}  // namespace juiz::schema
