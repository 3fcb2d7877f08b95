#include "services/schema/generate/builder.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "services/schema/generate/mender.h"
#include "services/schema/generate/routes.h"

namespace juiz::schema {
namespace {

using Kind = Field::Kind;

constexpr int kItemTries = 48;
constexpr int64_t kFreeLoopSteps = 64'000'000;
constexpr int64_t kLargestSize = int64_t{1} << 60;

}  // namespace

std::optional<absl::int128> Builder::Pool::Nearest(absl::int128 wanted, Range range) {
  for (const absl::int128 from : {wanted, range.low}) {
    if (const absl::int128 found = FirstFree(from); found <= range.high) return found;
  }
  return std::nullopt;
}

absl::int128 Builder::Pool::FirstFree(absl::int128 from) {
  absl::int128 found = from;
  for (auto next = next_.find(found); next != next_.end(); next = next_.find(found))
    found = next->second;
  while (from != found) from = std::exchange(next_[from], found);
  return found;
}

Builder::Builder(const Outline& outline, Footprint& footprint, const GeneratorOptions& options,
                 Random& random, int size, int failures)
    : outline_(outline),
      footprint_(footprint),
      options_(options),
      random_(random),
      cursor_(outline.plan()),
      sampler_(outline, random, size, failures),
      chooser_(outline, cursor_, random),
      states_(outline.plan().field_count),
      limit_(sampler_.Budget(options.max_bytes - options.max_bytes / 16)),
      is_largest_(size == kMaxSize && failures == 0) {
  cursor_.kept().steps_left = 4 * options.max_bytes + kFreeLoopSteps;
  for (const Field* field : outline.fields()) {
    sums_.insert(sums_.end(), field->resets.begin(), field->resets.end());
    FieldState& state = states_[field->id];
    const std::optional<Pattern>& pattern = outline[*field].pattern;
    if (field->kind == Kind::kWord) state.letters = LettersOf(*field, pattern.has_value());
    if (pattern) state.pattern.emplace(*pattern, state.letters);
  }
  for (const VarietyBound& bound : outline.variety_bounds())
    states_[bound.field->id].palettes.emplace_back(bound);
}

bool Builder::Build(Value& input) {
  const int64_t steps = cursor_.kept().steps_left;
  const bool made = MakeRecord(*outline_.plan().root, input);
  work_ += (steps - cursor_.kept().steps_left) / 4;
  return made;
}

bool Builder::MakeRecord(const Record& record, Value& message) {
  cursor_.Keep(record, message);
  for (const VarietyBound& bound : outline_.variety_bounds()) {
    for (Palette& palette : states_[bound.field->id].palettes) {
      if (&palette.bound() == &bound && bound.record == &record) palette.Clear();
    }
  }
  const bool made = ForEachItem(
      record,
      [&](const Item& item) { return MakeSize(*item.field, item.kind == Item::Kind::kLength); },
      [&](const Item& item) {
        const Field& first = *item.fields.front();
        // The choice is drawn in the first member's style, unless its own values use that style.
        const Range members = {0, std::ssize(item.fields) - 1};
        const absl::int128 index =
            first.record ? sampler_.Draw(first, members) : random_.In(members);
        const Field& member = *item.fields[static_cast<size_t>(index)];
        return MakeValue(member, message[member].parts().emplace_back());
      },
      [&](const Field& field) {
        return field.repeated ? MakeList(field, message[field]) : MakeValue(field, message[field]);
      });
  if (!made) return false;
  for (const auto* conditions : {&record.requirements, &record.produce_only}) {
    for (const Expression& condition : *conditions) {
      if (cursor_.Holds(condition) ||
          (condition.reads_lists() && Mend(record, outline_, cursor_, random_)))
        continue;
      failure_ = absl::StrCat(record.parent ? cursor_.ItemPath(*record.parent) : "the input",
                              " breaks the rule ", condition.text());
      return false;
    }
  }
  return true;
}

bool Builder::MakeList(const Field& list, Value& items) {
  if (!list.count.stated && !MakeSize(list, /*word=*/false)) return false;
  const auto count = static_cast<int64_t>(cursor_[list.count.slot]);
  Shape shape;
  if (list.graph && !MakeShape(list, count, shape)) return false;
  Pool pool;
  for (const Field* field : list.distinct_fields) states_[field->id].pool = &pool;
  if (!list.record && (list.distinct || list.strictly)) states_[list.id].pool = &pool;
  if (list.strictly && list.order_by.size() == 1) states_[list.order_by[0]->id].pool = &pool;
  if (!shape.parents.empty()) states_[list.id].forced_items = &shape.parents;
  chooser_.BeginList(list);

  const Field* const outer_scope = std::exchange(scope_, &list);
  const int64_t outer_limit = limit_;
  limit_ -= static_cast<int64_t>(std::min<Number>(
      footprint_.Rest(outer_scope, outline_[list].end, cursor_), options_.max_bytes));
  const bool made = MakeItems(list, count, shape, items);
  const bool was_forced = std::exchange(states_[list.id].forced_items, nullptr) != nullptr;
  scope_ = outer_scope;
  limit_ = outer_limit;

  // A list whose items run out may end early, if its count is free.
  if (!made && (list.count.exact || list.graph || was_forced ||
                !Within({0, count}, list.count.bounds, cursor_).Contains(items.size()))) {
    return false;
  }
  if (list.ordered || (!list.record && !was_forced)) Arrange(list, /*word=*/false, items);
  cursor_.SetExtent(list.count, items.size());
  return true;
}

bool Builder::MakeShape(const Field& list, int64_t count, Shape& shape) {
  using enum GraphRule::Form;
  GraphRule graph = *list.graph;
  const int64_t nodes = Nodes(graph);
  const int64_t max_degree = MaxDegree(graph);
  graph.simple |= graph.form == kNeighbors && !graph.directed;
  Range counts = EdgeCounts(graph, nodes, max_degree);
  int64_t edges = graph.form == kParents && count == nodes ? count - 1 : count;
  if (graph.form == kNeighbors && !counts.empty()) {
    const int64_t room = (limit_ - spent_) / footprint_.OwnBytes(*graph.to) / 2 - nodes;
    counts.high = counts.Clamp(std::min(room, std::max(4 * nodes, options_.max_count)));
    edges = static_cast<int64_t>(sampler_.DrawSize(counts, /*of_cases=*/false));
  }
  if (counts.Contains(edges) && graph.form == kParents) {
    shape.parents = MakeParents(graph, nodes, max_degree, count == nodes, random_);
    return true;
  }
  if (counts.Contains(edges)) shape.edges = MakeEdges(graph, nodes, edges, max_degree, random_);
  if (graph.form == kNeighbors ? counts.empty() || count != nodes
                               : !counts.Contains(edges) || std::ssize(shape.edges) != edges) {
    return Fail(
        list, absl::StrCat("cannot be such a graph, with ", nodes, " nodes and ", edges, " edges"));
  }
  LayRoutes(outline_, cursor_, list, nodes, shape.edges, random_);
  if (graph.form == kEdges) return true;
  shape.neighbors.resize(nodes);
  for (const auto& [from, to] : std::exchange(shape.edges, {})) {
    shape.neighbors[from].push_back(graph.first_node + to);
    if (!graph.directed) shape.neighbors[to].push_back(graph.first_node + from);
  }
  return true;
}

bool Builder::MakeItems(const Field& list, int64_t count, const Shape& shape, Value& items) {
  FieldState& state = states_[list.id];
  // The bulk of a large input: numbers that nothing else depends on, and that cannot fail.
  const Range range = {list.low, list.high};
  if (list.kind == Kind::kInteger && list.slot < 0 && !list.bounds_vary && !list.distinct &&
      !list.among && state.palettes.empty() && state.forced_items == nullptr && !range.empty()) {
    items.parts().resize(count);
    for (Value& item : items.parts()) item.bits = static_cast<int64_t>(sampler_.Draw(list, range));
    Spend(count * footprint_.OwnBytes(list));
    return true;
  }

  const int64_t list_limit = limit_;
  const bool even = !random_.OneIn(4);
  const auto least_bytes = static_cast<int64_t>(
      std::min<Number>(footprint_.Rest(&list, outline_[list].begin, cursor_), options_.max_bytes));
  const bool by_key = (list.distinct || list.strictly) && (list.record || list.kind == Kind::kWord);
  absl::flat_hash_set<std::string> keys;
  items.parts().reserve(count);
  for (int64_t& index = cursor_.index(list) = 0; index < count; ++index) {
    const int64_t left = count - index - 1;
    limit_ = even ? spent_ + (list_limit - spent_) / (left + 1) : list_limit - left * least_bytes;
    cursor_.BeginItem(list, index);
    chooser_.BeginItem(list);
    if (outline_[list].holds_sizes) sampler_.Restyle();
    if (state.forced_items != nullptr) state.forced = (*state.forced_items)[index];
    Value item;
    const auto accept = [&] {
      if (by_key && !keys.insert(KeyOf(list, item)).second)
        return Fail(list, "has too few distinct items to choose from");
      return chooser_.EndItem(list) || Fail(list, "has too large a sum");
    };
    if (!MakeListItem(list, shape, item, accept)) return false;
    items.parts().push_back(std::move(item));
  }
  return true;
}

bool Builder::MakeListItem(const Field& list, const Shape& shape, Value& item,
                           absl::FunctionRef<bool()> accept) {
  const int64_t spent = spent_;
  const int failures = sampler_.failures;
  absl::InlinedVector<Number, 4> sums;
  for (const int slot : sums_) sums.push_back(cursor_[slot]);
  for (int tries = 0; tries < kItemTries && work() <= 4 * options_.max_bytes; ++tries) {
    if (!shape.neighbors.empty())
      states_[list.graph->to->id].forced_items = &shape.neighbors[cursor_.index(list)];
    if (!shape.edges.empty()) {
      const Edge* edge = &shape.edges[cursor_.index(list)];
      // A rule such as from < to may want the edge the other way round.
      const GraphRule& graph = *list.graph;
      states_[graph.from->id].forced = graph.first_node + (tries % 2 ? edge->second : edge->first);
      states_[graph.to->id].forced = graph.first_node + (tries % 2 ? edge->first : edge->second);
    }
    sampler_.failures = failures + tries;
    const bool made = MakeValue(list, item) && accept();
    sampler_.failures = failures;
    if (made) return true;
    item = Value();
    spent_ = spent;
    for (size_t i = 0; i < sums.size(); ++i) cursor_.Set(sums_[i], sums[i]);
  }
  if (failure_.empty()) Fail(list, "takes more text than an input may have");
  return false;
}

bool Builder::MakeValue(const Field& field, Value& value) {
  Spend(footprint_.OwnBytes(field));
  if (field.record) return MakeRecord(*field.record, value);
  FieldState& state = states_[field.id];
  // Of the palettes that are full, the smallest lies within the others.
  absl::Span<const Value> used;
  for (const Palette& palette : state.palettes) {
    const absl::Span<const Value> choices = palette.Choices(cursor_);
    if (used.empty() || (!choices.empty() && choices.size() < used.size())) used = choices;
  }
  const auto pick = [&] {
    return static_cast<size_t>(sampler_.Draw(field, {0, std::ssize(used) - 1}));
  };
  const bool made = !used.empty() && !state.forced ? MakeCopy(field, used[pick()], value)
                    : field.among                  ? MakeChoice(field, value)
                    : field.kind == Kind::kWord    ? MakeWord(field, value)
                                                   : MakeNumber(field, value);
  if (!made) return false;
  for (Palette& palette : state.palettes) palette.Add(value);
  return true;
}

bool Builder::MakeChoice(const Field& field, Value& value) {
  const std::vector<Value*>& choices = cursor_.kept().ChoicesFor(field).values;
  if (choices.empty()) return Fail(field, "has nothing to be among");
  const Value& choice =
      *choices[static_cast<size_t>(sampler_.Draw(field, {0, std::ssize(choices) - 1}))];
  return MakeCopy(field, choice, value);
}

bool Builder::MakeCopy(const Field& field, const Value& model, Value& value) {
  if (field.kind != Kind::kWord) {
    states_[field.id].forced = model.bits;
    const bool made = MakeNumber(field, value);
    states_[field.id].forced.reset();
    return made;
  }
  value = Value(model);
  Spend(value.size());
  cursor_.SetExtent(field.length, value.size());
  return true;
}

bool Builder::MakeWord(const Field& field, Value& word) {
  FieldState& state = states_[field.id];
  if (state.letters.find_first_not_of(' ') == std::string::npos)
    return Fail(field, "has no character to be made of");
  if (!field.length.stated && !MakeSize(field, /*word=*/true)) return false;
  const auto length = static_cast<int64_t>(cursor_[field.length.slot]);
  Spend(length);
  if (const std::optional<PatternWriter>& pattern = state.pattern) {
    if (!pattern->HasLength(length))
      return Fail(field, "has no word of that length in its pattern");
    const auto pick = [&](int64_t count) {
      return static_cast<int64_t>(sampler_.Draw(field, {0, count - 1}));
    };
    SetWord(pattern->Write(length, pick), word);
    cursor_.SetExtent(field.length, length);
    return true;
  }
  std::string narrowed = state.palettes.empty() ? "" : state.letters;
  for (Palette& palette : state.palettes) palette.NarrowLetters(narrowed, cursor_, random_);
  const std::string& letters = narrowed.empty() ? state.letters : narrowed;
  const size_t first_visible = letters.find_first_not_of(' ');
  word.parts().resize(length);
  for (Value& character : word.parts()) {
    const auto index = static_cast<size_t>(sampler_.Draw(field, {0, std::ssize(letters) - 1}));
    character.bits = static_cast<unsigned char>(letters[index]);
  }
  // The rows of a grid are not sorted or mirrored, so that they all look alike.
  if (!field.repeated || !field.length.known_ahead()) Arrange(field, /*word=*/true, word);
  for (const int64_t end : {int64_t{0}, length - 1}) {
    if (length > 0 && word.parts()[end].bits == ' ')
      word.parts()[end].bits = static_cast<unsigned char>(letters[first_visible]);
  }
  cursor_.SetExtent(field.length, length);
  return true;
}

bool Builder::MakeNumber(const Field& field, Value& value) {
  const FieldState& state = states_[field.id];
  Unknown unknown{field.slot, field.sums, &field};
  Range range = {field.low, field.high};
  if (field.kind == Kind::kEnum) {
    range = {0, std::ssize(field.words) - 1};
  } else if (field.kind == Kind::kDecimal) {
    range = DecimalRange(field, cursor_, field.decimals.value_or(6), unknown.per_unit);
    if (range.empty() && !field.decimals)
      range = DecimalRange(field, cursor_, 20, unknown.per_unit);
    if (sampler_.aims_at_rounding() && sampler_.failures == 0) {
      double per_whole = 1;
      if (const Range wholes = DecimalRange(field, cursor_, 0, per_whole);
          wholes.low < wholes.high) {
        range = wholes;
        unknown.per_unit = per_whole;
      }
    }
  } else if (field.bounds_vary) {
    range = Within(range, field.bounds, cursor_);
  }
  if (state.forced)
    range = {std::max<absl::int128>(range.low, *state.forced),
             std::min<absl::int128>(range.high, *state.forced)};
  for (const Palette& palette : state.palettes) range = palette.Narrow(range, cursor_);
  const bool is_size = field.slot >= 0 && outline_[field.slot].is_size;
  if (is_size && !field.bounds.min) range.low = std::max<absl::int128>(range.low, 0);
  range = chooser_.Narrow(unknown, range);
  if (is_size) range = Affordable(field.slot, range);

  std::optional<absl::int128> units = chooser_.Choose(unknown, range, [&] {
    if (state.forced) return range.low;
    if (field.slot >= 0 && field.kind == Kind::kInteger) {
      if (const auto node = DrawRouteEnd(outline_, cursor_, field.slot, random_))
        return range.Clamp(*node);
    }
    absl::int128 wanted = is_size ? DrawSize(field.slot, range) : sampler_.Draw(field, range);
    const bool bounds_size = !is_size && field.slot >= 0 && outline_[field.slot].bounds_size;
    if (is_largest_ && sampler_.failures == 0 && bounds_size && field.bounds.max)
      wanted = range.high;
    return state.pool ? state.pool->Nearest(wanted, range).value_or(wanted) : wanted;
  });
  if (!units) return Fail(field, "has no value within its bounds");
  if (state.pool && !state.pool->Take(*units))
    return Fail(field, "has too few distinct values to choose from");
  if (field.kind == Kind::kDecimal) {
    SetNumber(field, unknown.At(*units), value);
  } else {
    value.bits = static_cast<int64_t>(*units);
  }
  if (field.slot >= 0) cursor_.SetValue(field, NumberOf(field, value));
  return true;
}

bool Builder::MakeSize(const Field& field, bool word) {
  const Extent& extent = ExtentOf(field, word);
  Range range = Within({word && !field.allow_empty ? 1 : 0, kLargestSize}, extent.bounds, cursor_);
  if (extent.exact) {
    const Number size = std::floor(cursor_.Evaluate(*extent.exact));
    const bool fits =
        size >= 0 && size <= kLargestSize && range.Contains(static_cast<int64_t>(size));
    range = fits ? Range{static_cast<int64_t>(size), static_cast<int64_t>(size)} : Range{1, 0};
  }
  const FieldState& state = states_[field.id];
  const bool is_forced = !word && state.forced_items != nullptr;
  if (is_forced) {
    const int64_t size = std::ssize(*state.forced_items);
    range = {std::max<absl::int128>(range.low, size), std::min<absl::int128>(range.high, size)};
  }
  const PatternWriter* pattern = word && state.pattern ? &*state.pattern : nullptr;
  if (pattern != nullptr) range = pattern->Lengths(range);
  // A size that several lists share is chosen once, outside them, so it cannot follow their sum.
  const std::vector<int> no_sums;
  const bool shared =
      extent.stated && outline_[extent.slot].scope != (word && field.repeated ? &field : scope_);
  const Unknown unknown{extent.slot, shared ? no_sums : extent.sums,
                        word && !extent.stated ? &field : scope_};
  if (!extent.exact) range = Affordable(extent.slot, chooser_.Narrow(unknown, range));
  const std::optional<absl::int128> size = chooser_.Choose(unknown, range, [&] {
    if (extent.exact || is_forced) return range.low;
    const absl::int128 drawn = DrawSize(extent.slot, range);
    return pattern == nullptr ? drawn : pattern->Lengths({range.low, drawn}).high;
  });
  if (!size)
    return Fail(field, word ? "has no length within its bounds" : "has no count within its bounds");
  if (*size > options_.max_bytes - spent_)
    return Fail(field, "takes more text than an input may have");
  cursor_.Announce(extent, static_cast<int64_t>(*size));
  return true;
}

Range Builder::Affordable(int slot, Range range) {
  const Register& size = outline_[slot];
  if (range.empty()) return range;
  const Field& field = *size.field;
  const absl::int128 unbounded = size.kind == Register::Kind::kValue ? field.high : kLargestSize;
  const bool has_max = size.kind == Register::Kind::kValue && field.bounds.max;
  if (range.high >= unbounded && !has_max) {
    range.high = range.Clamp(CountsCases(slot) ? options_.max_count / 100 + 1 : options_.max_count);
  }
  for (const auto& [list, word] : size.sized) {
    if (word || !list->graph || list->graph->form != GraphRule::Form::kEdges ||
        !outline_.Settled(list->graph->nodes, size.moment - 1))
      continue;
    const Range counts = EdgeCounts(
        *list->graph, Nodes(*list->graph),
        list->graph->max_degree && outline_.Settled(*list->graph->max_degree, size.moment - 1)
            ? MaxDegree(*list->graph)
            : kAnyDegree);
    range = {range.Clamp(counts.low), range.Clamp(counts.high)};
  }
  const auto bytes = [&](absl::int128 value) {
    cursor_.Set(slot, static_cast<Number>(value));
    return footprint_.Rest(scope_, size.moment, cursor_);
  };
  const absl::int128 high =
      LastThat(range, [&](absl::int128 value) { return bytes(value) <= limit_ - spent_; });
  // The bytes are infinite if a rule is what stands in the way.
  was_capped_ |= is_largest_ && high < range.high && std::isfinite(bytes(high + 1));
  return {range.low, high};
}

absl::int128 Builder::DrawSize(int slot, Range range) {
  const bool of_cases = CountsCases(slot);
  // It is drawn in any case, so that a seed whose sizes were the largest by chance stays the same.
  const absl::int128 drawn = sampler_.DrawSize(range, of_cases);
  // Cases that share a bound or the bytes cannot be both the most and the largest.
  const auto shares = [&](const Register::Sized& sized) {
    const Field& list = *sized.field;
    return !list.resets.empty() ||
           std::ranges::count(outline_.sum_bounds(), &list, &SumBound::list) > 0 ||
           footprint_.Largest(list) * static_cast<Number>(range.high) > limit_ - spent_;
  };
  const auto reads_it = [&](const SumBound& bound) { return bound.term.Reads(slot); };
  const bool competes = outline_[slot].competes ||
                        std::ranges::any_of(outline_.sum_bounds(), reads_it) ||
                        (of_cases && std::ranges::any_of(outline_[slot].sized, shares));
  return is_largest_ && sampler_.failures == 0 && !competes ? range.high : drawn;
}

int64_t Builder::MaxDegree(const GraphRule& graph) const {
  Number most = graph.max_degree ? cursor_.Evaluate(*graph.max_degree) : kAnyDegree;
  if (graph.form == GraphRule::Form::kNeighbors)
    most = std::min(most, outline_[graph.to->count.slot].most);
  return most > 0 ? static_cast<int64_t>(std::min<Number>(most, kAnyDegree)) : 0;
}

bool Builder::CountsCases(int slot) const {
  return std::ranges::any_of(outline_[slot].sized, [&](const Register::Sized& sized) {
    return outline_[*sized.field].holds_sizes && !sized.field->graph;
  });
}

int64_t Builder::Nodes(const GraphRule& graph) const {
  const Number nodes = cursor_.Evaluate(graph.nodes);
  return nodes > 0 ? static_cast<int64_t>(std::min<Number>(nodes, kLargestSize)) : 0;
}

void Builder::Arrange(const Field& field, bool word, Value& items) {
  std::vector<Value>& parts = items.parts();
  const auto less = [&](auto& a, auto& b) {
    if (word || (field.kind == Kind::kInteger && field.is_signed)) return a.bits < b.bits;
    if (field.kind != Kind::kWord) return Compare(field, a, b) < 0;
    return std::ranges::lexicographical_compare(a.characters(), b.characters(), {}, &Value::bits,
                                                &Value::bits);
  };
  const bool ordered = !word && field.ordered;
  const bool distinct = !word && field.distinct;
  if (field.position_slot >= 0 && !word && !ordered) return;
  const int64_t choice = ordered ? 0 : random_.Below(16);
  // Messages that are equal in their order may differ, so another sort could differ by machine.
  if (field.record) {
    std::ranges::stable_sort(
        parts, [&](const Value& a, const Value& b) { return Compare(field, a, b) < 0; });
  } else if (choice < 2) {
    std::sort(parts.begin(), parts.end(), less);
  }
  if (choice == 1 || (ordered && field.descending)) std::ranges::reverse(parts);
  if (choice == 2 && word) {
    for (size_t i = 0; i < parts.size() / 2; ++i) parts[parts.size() - 1 - i].bits = parts[i].bits;
  }
  if (choice >= 8 && distinct) random_.Shuffle(parts);
}

void Builder::Spend(int64_t bytes) {
  spent_ += bytes;
  work_ += bytes;
}

bool Builder::Fail(const Field& field, absl::string_view what) {
  const Expression* obstacle = chooser_.TakeObstacle();
  failure_ = obstacle
                 ? absl::StrCat(cursor_.Path(field), " cannot meet the rule ", obstacle->text())
                 : absl::StrCat(cursor_.Path(field), " ", what);
  return false;
}

}  // namespace juiz::schema
