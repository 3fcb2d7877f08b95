#include "services/schema/outline.h"

#include <cmath>

namespace juiz::schema {
namespace {

constexpr Number kHuge = 0x1p70L;  // Past every integer type, and well inside 128 bits.

// What a loop takes in each turn, under any loops of its own kind.
const Expression::Node& TermOf(const Expression& expression, int loop) {
  const auto& nodes = expression.nodes();
  const Expression::Operator op = nodes[loop].op;
  while (nodes[loop].op == op) loop = nodes[loop].operands[1];
  return nodes[loop];
}

// The field that the node reads an integer, an enum or a letter of, or null.
const Field* WholeFieldOf(const Expression::Node& node) {
  const bool is_whole =
      node.op == Expression::Operator::kLoad && node.field->kind != Field::Kind::kDecimal;
  return is_whole ? node.field : nullptr;
}

// The field of which one node is the greatest value and the other is the least, or null.
const Field* FieldOfSpread(const Expression& expression, int greatest, int least) {
  using enum Expression::Operator;
  if (expression.nodes()[greatest].op != kGreatest || expression.nodes()[least].op != kLeast)
    return nullptr;
  const Field* field = WholeFieldOf(TermOf(expression, greatest));
  return field == WholeFieldOf(TermOf(expression, least)) ? field : nullptr;
}

}  // namespace

Range Within(Range range, const Bounds& bounds, const Cursor& cursor) {
  const Number min = bounds.min ? cursor.Evaluate(*bounds.min) : -kHuge;
  const Number max = bounds.max ? cursor.Evaluate(*bounds.max) : kHuge;
  if (!(min <= max && min <= kHuge && max >= -kHuge)) return {1, 0};
  if (min > -kHuge) range.low = std::max(range.low, absl::int128(std::ceil(min)));
  if (max < kHuge) range.high = std::min(range.high, absl::int128(std::floor(max)));
  return range;
}

Outline::Outline(const Plan& plan)
    : plan_(plan),
      registers_(plan.register_count),
      sources_(plan.register_count),
      facts_(plan.field_count) {
  Visit(*plan.root, nullptr);
  for (const Register& size : registers_) {
    for (const Expression& condition : size.conditions) FindCompetitors(condition);
    const auto is_list = [](const Register::Sized& sized) { return !sized.word; };
    if (std::ranges::none_of(size.sized, is_list)) continue;
    for (const Field* list = size.scope; list != nullptr; list = list->owner->parent) {
      facts_[list->id].holds_sizes = true;
    }
  }
}

bool Outline::Settled(const Expression& expression, int moment, int except) const {
  return std::ranges::all_of(expression.variables(), [&](const Expression::Variable& variable) {
    return variable.slot == except || registers_[variable.slot].moment <= moment;
  });
}

void Outline::Visit(const Record& record, const Field* scope) {
  const int begin = moment_;
  ForEachItem(
      record,
      [&](const Item& item) {
        VisitExtent(*item.field, item.kind == Item::Kind::kLength, scope);
        return true;
      },
      [&](const Item& item) {
        for (const Field* member : item.fields) Visit(*member, scope);
        return true;
      },
      [&](const Field& field) {
        Visit(field, scope);
        return true;
      });
  AttachConditions(record, begin);
}

void Outline::Visit(const Field& field, const Field* scope) {
  using enum Register::Kind;
  const bool word = field.kind == Field::Kind::kWord;
  const Field* parent = field.owner->parent;
  fields_.push_back(&field);
  Facts& facts = facts_[field.id];
  facts.pattern = field.pattern;
  facts.in_list = field.repeated || word || (parent != nullptr && facts_[parent->id].in_list);
  if (field.repeated && !field.count.stated) VisitExtent(field, /*word=*/false, scope);
  facts.begin = ++moment_;
  if (field.position_slot >= 0) {
    Register& position = Settle(field.position_slot, kPosition, field, &field);
    position.least = 1;
    position.most = registers_[field.count.slot].most;
  }

  const Field* inner = field.repeated || !field.tag.empty() ? &field : scope;
  if (field.record) {
    Visit(*field.record, inner);
  } else if (word) {
    if (!field.length.stated) VisitExtent(field, /*word=*/true, inner);
  } else {
    const bool integer = field.kind == Field::Kind::kInteger;
    facts.least = integer ? static_cast<Number>(field.low) : -kHuge;
    facts.most = integer ? static_cast<Number>(field.high) : kHuge;
    Estimate(field.bounds, facts.least, facts.most);
    if (integer && field.bounds.max) AddName(*field.bounds.max, field);
    if (field.slot >= 0) {
      Register& value = Settle(field.slot, kValue, field, inner);
      value.least = field.words.empty() ? facts.least : 0;
      value.most = field.words.empty() ? facts.most : std::ssize(field.words) - 1;
    }
  }

  for (const int slot : field.resets) Settle(slot, kSum, field, scope).most = kHuge;
  if (field.graph) {
    for (const int slot : Sources(field.graph->nodes)) registers_[slot].is_size = true;
    for (const Field* end : {field.graph->from, field.graph->to}) {
      if (end == nullptr) continue;
      AddName(field.graph->nodes, *end);
      facts_[end->id].least = field.graph->first_node;
      Estimate({.max = field.graph->nodes}, facts_[end->id].least, facts_[end->id].most);
    }
  }
  facts.end = ++moment_;
}

void Outline::VisitExtent(const Field& field, bool word, const Field* scope) {
  const Extent& extent = ExtentOf(field, word);
  Register& size =
      Settle(extent.slot, word ? Register::Kind::kLength : Register::Kind::kCount, field, scope);
  size.least = word && !field.allow_empty ? 1 : 0;
  size.most = kHuge;
  Estimate(extent.bounds, size.least, size.most);
  Estimate({extent.exact, extent.exact}, size.least, size.most);
  sources_[extent.slot] = extent.exact ? Sources(*extent.exact) : std::vector{extent.slot};
  for (const int slot : sources_[extent.slot]) {
    // Rows that grow with their position follow no one position of the list that holds them.
    if (!extent.exact || !ReadsPosition(*extent.exact))
      registers_[slot].sized.push_back({&field, word});
    registers_[slot].is_size = true;
  }
  for (const int slot : extent.bounds.max ? Sources(*extent.bounds.max) : std::vector<int>())
    registers_[slot].bounds_size = true;
  if (!extent.bounds.min) return;
  for (const int slot : Sources(*extent.bounds.min)) registers_[slot].is_size = true;
}

Register& Outline::Settle(int slot, Register::Kind kind, const Field& field, const Field* scope) {
  return registers_[slot] = {.kind = kind, .field = &field, .scope = scope, .moment = ++moment_};
}

void Outline::AttachConditions(const Record& record, int begin) {
  for (const auto* conditions : {&record.requirements, &record.produce_only}) {
    for (const Expression& condition : *conditions) {
      for (Expression& part : condition.Conjuncts()) {
        FindRulesOfFields(record, part);
        FindRoutes(part, begin);
        // What is settled before the message cannot know whether the message will be there.
        part.reads_lists() ? AttachToItems(part, begin, moment_)
                           : Attach(std::move(part), begin, moment_);
      }
    }
  }
}

void Outline::Attach(Expression condition, int begin, int end) {
  if (condition.constant()) return;
  Register& last =
      registers_[std::ranges::max(condition.variables(), {}, [&](const auto& variable) {
                   return registers_[variable.slot].moment;
                 }).slot];
  if (last.moment > begin && last.moment <= end) last.conditions.push_back(std::move(condition));
}

void Outline::AttachToItems(const Expression& condition, int begin, int end) {
  using enum Expression::Operator;
  const auto& nodes = condition.nodes();
  const Expression::Node& root = nodes.back();
  // Narrows the span to the loop's list.
  const auto enter = [&](const Expression::Node& loop) {
    const Expression::Node& list = nodes[loop.operands[0]];
    if (list.op != kField && list.op != kMember) return false;
    begin = std::max(begin, facts_[list.field->id].begin);
    end = std::min(end, facts_[list.field->id].end);
    return begin < end;
  };
  if (std::optional<Expression> plain = condition.ForCurrentItems(condition.root()))
    return Attach(*std::move(plain), begin, end);
  if (root.op == kAll && enter(root)) {
    for (const Expression& part : condition.Part(root.operands[1]).Conjuncts())
      AttachToItems(part, begin, end);
  }
  if (condition.relation() == Expression::Relation::kNone) return;
  for (const int side : {0, 1}) {
    const Expression::Node& loop = nodes[root.operands.at(side)];
    const bool is_upper =
        root.op != kEqual && (root.op == kLess || root.op == kLessOrEqual) == (side == 0);
    const bool is_lower = root.op != kEqual && !is_upper;
    // A bound on the greatest or the least holds for each.
    if (((loop.op == kGreatest && is_upper) || (loop.op == kLeast && is_lower)) && enter(loop))
      return AttachToItems(condition.WithOperand(side, loop.operands[1]), begin, end);
    if (loop.op != kSum || !is_upper || !enter(loop)) continue;
    std::optional<Expression> term = condition.ForCurrentItems(loop.operands[1]);
    std::optional<Expression> total = condition.ForCurrentItems(root.operands.at(1 - side));
    if (term && total && Settled(*total, begin) && Settled(*term, end))
      sum_bounds_.push_back({nodes[loop.operands[0]].field, *std::move(term), *std::move(total)});
  }
}

void Outline::FindRulesOfFields(const Record& record, const Expression& condition) {
  using enum Expression::Operator;
  const Expression::Node& root = condition.nodes().back();
  if (root.op != kAll && root.op != kMatches) return FindVarietyBound(record, condition);
  const Expression::Node& subject = condition.nodes()[root.operands[0]];
  if (subject.op != kField && subject.op != kMember && subject.op != kItem) return;
  if (root.op == kMatches) {
    std::optional<Pattern>& pattern = facts_[subject.field->id].pattern;
    const Pattern& asked = condition.pattern(root.slot);
    pattern = pattern ? pattern->Intersect(asked).value_or(*pattern) : asked;
  } else if (subject.op != kItem) {
    for (const Expression& part : condition.Part(root.operands[1]).Conjuncts())
      FindRulesOfFields(subject.field->record ? *subject.field->record : record, part);
  }
}

void Outline::FindVarietyBound(const Record& record, const Expression& condition) {
  using enum Expression::Operator;
  using enum VarietyBound::Measure;
  if (condition.relation() == Expression::Relation::kNone) return;
  const auto& nodes = condition.nodes();
  const Expression::Node& root = nodes.back();
  for (const int side : {0, 1}) {
    if (root.op != kEqual && (root.op == kLess || root.op == kLessOrEqual) != (side == 0)) continue;
    const Expression::Node& lower = nodes[root.operands.at(side)];
    const int upper = root.operands.at(1 - side);
    VarietyBound bound{.record = &record,
                       .field = FieldOfSpread(condition, root.operands.at(side), upper),
                       .measure = kSpread,
                       .is_strict = condition.relation() == Expression::Relation::kStrict};
    if (bound.field != nullptr) return variety_bounds_.push_back(std::move(bound));
    if (lower.op == kMinus) {
      bound.field = FieldOfSpread(condition, lower.operands[0], lower.operands[1]);
    } else if (lower.op == kDistinct) {
      const Expression::Node& key = TermOf(condition, lower.operands[0]);
      bound.field = key.field != nullptr ? key.field : WholeFieldOf(nodes[key.operands[0]]);
      const bool of_letters = bound.field != key.field && bound.field->kind == Field::Kind::kWord;
      bound.measure = of_letters ? kLetters : kValues;
    }
    if (bound.field == nullptr) continue;
    // A word's letters are drawn after its length.
    const Facts& facts = facts_[bound.field->id];
    bound.limit = condition.Part(upper);
    if (!bound.limit->reads_lists() &&
        Settled(*bound.limit, bound.measure == kLetters ? facts.end : facts.begin))
      variety_bounds_.push_back(std::move(bound));
  }
}

void Outline::FindRoutes(const Expression& condition, int begin) {
  using enum Expression::Operator;
  const Expression::Node& root = condition.nodes().back();
  if (root.op == kAll && condition.nodes()[root.operands[0]].op == kRange) {
    for (const Expression& part : condition.Part(root.operands[1]).Conjuncts())
      FindRoutes(part, begin);
  }
  if (root.op != kReaches) return;
  Route route{root.field, static_cast<int64_t>(root.value)};
  for (const auto& [end, node] :
       {std::pair(&route.from, root.operands[0]), std::pair(&route.to, root.operands[1])}) {
    if (condition.nodes()[node].op == kCounter) continue;
    if (end->emplace(condition.Part(node)).reads_lists()) return;
  }
  if (route.from && route.to && !condition.variables().empty())
    Attach(condition, std::max(begin, facts_[root.field->id].end), moment_);
  routes_.push_back(std::move(route));
}

void Outline::FindCompetitors(const Expression& condition) {
  std::vector<Number> largest(registers_.size());
  for (const Expression::Variable& variable : condition.variables()) {
    if (!registers_[variable.slot].is_size && registers_[variable.slot].sized.empty()) return;
    largest[variable.slot] = registers_[variable.slot].most;
  }
  if (condition.variables().size() < 2 || condition.Evaluate(largest) != 0) return;
  for (const Expression::Variable& variable : condition.variables())
    registers_[variable.slot].competes = true;
}

std::vector<int> Outline::Sources(const Expression& expression) const {
  using enum Register::Kind;
  std::vector<int> sources;
  for (const Expression::Variable& variable : expression.variables()) {
    const Register& read = registers_[variable.slot];
    if (read.kind == kSum || read.field == nullptr) continue;
    if (read.kind == kValue) {
      if (read.field->kind == Field::Kind::kInteger) sources.push_back(variable.slot);
      continue;
    }
    const std::vector<int>& own = sources_[ExtentOf(*read.field, read.kind == kLength).slot];
    sources.insert(sources.end(), own.begin(), own.end());
  }
  std::ranges::sort(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return sources;
}

bool Outline::ReadsPosition(const Expression& expression) const {
  return std::ranges::any_of(expression.variables(), [&](const Expression::Variable& variable) {
    return registers_[variable.slot].kind == Register::Kind::kPosition;
  });
}

void Outline::AddName(const Expression& bound, const Field& field) {
  for (const int slot : Sources(bound)) {
    std::vector<const Field*>& names = registers_[slot].names;
    if (std::ranges::count(names, &field) == 0) names.push_back(&field);
    const Field* list = field.repeated ? &field : field.owner->parent;
    registers_[slot].bounds_size |= list != nullptr && (list->distinct || list->strictly);
  }
}

void Outline::Estimate(const Bounds& bounds, Number& least, Number& most) const {
  const auto extremes = [&](const Expression& bound) {
    std::vector<Number> low(registers_.size());
    std::vector<Number> high(registers_.size());
    for (const Expression::Variable& variable : bound.variables()) {
      low[variable.slot] = registers_[variable.slot].least;
      high[variable.slot] = registers_[variable.slot].most;
    }
    return std::pair<Number, Number>(std::minmax({bound.Evaluate(low), bound.Evaluate(high)}));
  };
  if (bounds.min) least = std::max(least, extremes(*bounds.min).first);
  if (bounds.max) most = std::min(most, extremes(*bounds.max).second);
}

}  // namespace juiz::schema
