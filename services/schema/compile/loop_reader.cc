// Reading an expression: functions and loops.

#include <algorithm>
#include <atomic>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/schema/compile/expression_reader.h"
#include "services/schema/plan.h"

namespace juiz::schema {
namespace {

Number NewNodeKey() {
  static std::atomic<int64_t> last_key = 0;
  return ++last_key;
}

}  // namespace

absl::StatusOr<int> Expression::Reader::Call(absl::string_view function, int begin) {
  static constexpr std::pair<absl::string_view, Operator> kLoops[] = {
      {"all", kAll},
      {"any", kAny},
      {"count", kSum},
      {"sum", kSum},
      {"min", kLeast},
      {"max", kGreatest},
      {"count_distinct", kDistinct}};
  static constexpr std::pair<absl::string_view, Operator> kPlain[] = {
      {"abs", kAbs}, {"floor", kFloor}, {"round", kRound},
      {"min", kMin}, {"max", kMax},     {"gcd", kGcd}};
  const auto name_of = [](const auto& entry) { return entry.first; };
  const auto* loop = std::ranges::find(kLoops, function, name_of);
  const auto* plain = std::ranges::find(kPlain, function, name_of);
  const bool is_loop = loop != std::end(kLoops);
  if (is_loop && StartsLoop()) return Loops(loop->second, function == "count", begin);
  if (function == "matches") return Matches(begin);
  if (function == "reaches") return Reaches(begin);
  if (function == "sum" && !LooksIntoLists()) {
    Reference reference{.length = Take("#"), .sum = true};
    JUIZ_RETURN_IF_ERROR(ReadNames(reference));
    if (!Take(")")) return Expected("\")\"");
    return AsNumber(Register(reference, begin));
  }
  if (function == "sum" || function == "count_distinct" ||
      (is_loop && plain != std::end(kPlain) && IsOnePath()))
    return OverList(loop->second, begin);
  if (plain == std::end(kPlain)) {
    if (is_loop) return Wrong(function, " needs a loop, as in ", function, "(x in list: x > 0)");
    return Wrong("there is no function ", function);
  }
  Node node{plain->second};
  const bool takes_two = node.op >= kMin;
  JUIZ_ASSIGN_OR_RETURN(node.operands[0], WholeThen(takes_two ? "," : ")"));
  if (takes_two) {
    JUIZ_ASSIGN_OR_RETURN(node.operands[1], WholeThen(")"));
  }
  return Add(node, begin);
}

absl::StatusOr<int> Expression::Reader::Loops(Operator op, bool counts, int begin) {
  const size_t outer = loops_.size();
  do {
    SkipSpaces();
    const absl::string_view name = Name();
    const absl::string_view second = SecondName();
    if (name.empty() || !TakeWord("in")) return Expected("a name and \"in\"");
    const size_t before = loops_.size();
    JUIZ_RETURN_IF_ERROR(Domain(name));
    if (second.empty()) continue;
    const Loop first = loops_.back();
    if (first.item.field == nullptr || loops_.size() > before + 1 || first.names_field)
      return Wrong("pairs are for the items of one list or word");
    Push(second, Add({.op = kLater, .slot = first.number}, begin),
         {0, first.item.type, first.item.field});
  } while (Take(","));
  if (!Take(":")) return Expected("\":\"");
  JUIZ_ASSIGN_OR_RETURN(int body, op == kDistinct ? AsKey(AnyWhole(), begin) : Whole());
  if (!Take(")")) return Expected("\")\"");
  if (counts) body = Add({kTruth, {body, -1, -1}}, begin);
  return Close(op, body, outer, begin);
}

absl::StatusOr<int> Expression::Reader::OverList(Operator op, int begin) {
  const size_t outer = loops_.size();
  JUIZ_RETURN_IF_ERROR(Domain(""));
  if (!Take(")")) return Expected("\")\"");
  const Term item = Load(ItemOf(loops_.back(), begin), begin);
  JUIZ_ASSIGN_OR_RETURN(const int body, op == kDistinct ? AsKey(item, begin) : AsNumber(item));
  return Close(op, body, outer, begin);
}

absl::Status Expression::Reader::Domain(absl::string_view name) {
  const int begin = Column();
  if (IsOnePath()) {
    const size_t outer = loops_.size();
    JUIZ_ASSIGN_OR_RETURN(const Term list, Path(/*spreads=*/true));
    if (list.type != Type::kList && loops_.size() > outer) {
      loops_.back().item = list;
      loops_.back().names_field = true;
      expression_.loop_names_[loops_.back().number] = std::string(name);
      return absl::OkStatus();
    }
    if (list.type != Type::kList && list.type != Type::kWord)
      return Wrong(expression_.TextOf(list.node), " is no list or word");
    PushItems(name, list);
    return absl::OkStatus();
  }
  JUIZ_ASSIGN_OR_RETURN(const int first, AsNumber(Binary(kComparison + 1)));
  if (!Take("..")) return Expected("\"..\"");
  JUIZ_ASSIGN_OR_RETURN(const int last, AsNumber(Binary(kComparison + 1)));
  if (scope_ == nullptr) return Wrong("a loop cannot stand here");
  Push(name, Add({kRange, {first, last, -1}}, begin), {0});
  return absl::OkStatus();
}

void Expression::Reader::PushItems(absl::string_view name, const Term& list) {
  Term item = Inside(list, 0);
  item.is_current = list.is_current || IsOutsideLoops(list.node);
  Push(name, list.node, item);
}

void Expression::Reader::Push(absl::string_view name, int domain, const Term& item) {
  loops_.push_back({static_cast<int>(expression_.loop_names_.size()), domain, item});
  expression_.loop_names_.emplace_back(name);
}

int Expression::Reader::Close(Operator op, int body, size_t outer, int begin) {
  const int first = loops_[outer].number;
  for (; loops_.size() > outer; loops_.pop_back()) {
    body =
        Add({op == kDistinct ? kSum : op, {loops_.back().domain, body, -1}, loops_.back().number},
            begin);
  }
  if (op == kDistinct) body = Add({kDistinct, {body, -1, -1}}, begin);
  MarkKept(body, first);
  return body;
}

void Expression::Reader::MarkKept(int loop, int first_number) {
  // The ends of a range may read anything, since a kept result says where it began and ended.
  const auto [domain, body, none] = expression_.nodes_[loop].operands;
  const Expression turns = expression_.Part(expression_.nodes_[domain].op == kRange ? body : loop);
  const Field* list = nullptr;
  for (const Node& node : turns.nodes_) {
    const bool is_place = node.op == kItem || node.op == kCounter || node.op == kLater;
    const bool is_list = node.op == kField || node.op == kReaches;
    if ((is_place && node.slot < first_number) ||
        (is_list && list != nullptr && node.field != list))
      return;
    if (is_list) list = node.field;
  }
  if (list == nullptr) return;
  Node& node = expression_.nodes_[loop];
  node.field = list;
  node.value = NewNodeKey();
  for (const Variable& variable : turns.variables_) node.registers.push_back(variable.slot);
}

absl::StatusOr<int> Expression::Reader::AsKey(const absl::StatusOr<Term>& term, int begin) {
  JUIZ_RETURN_IF_ERROR(term.status());
  const bool is_word = term->type == Type::kWord || term->type == Type::kSlice;
  if (!is_word && term->type != Type::kLetter && term->type != Type::kEnum)
    JUIZ_RETURN_IF_ERROR(AsNumber(term).status());
  if (is_word) expression_.nodes_[term->node].field = term->field;
  return Add(
      {.op = kKey, .operands = {term->node, -1, -1}, .field = is_word ? term->field : nullptr},
      begin);
}

absl::StatusOr<int> Expression::Reader::Reaches(int begin) {
  SkipSpaces();
  const absl::string_view name = Name();
  Field* list = scope_ == nullptr || FindLoop(name) != nullptr ? nullptr : scope_->Find(name);
  if (list != nullptr) JUIZ_RETURN_IF_ERROR(scope_->CheckReadable(*list));
  if (list == nullptr || !list->graph || !list->record)
    return Wrong("reaches needs the name of a graph's edges or nodes, as in reaches(edges, 1, n)");
  list->kept = true;
  for (Field& end : list->record->fields)
    end.kept |= &end == list->graph->from || &end == list->graph->to;
  if (!Take(",")) return Expected("\",\"");
  JUIZ_ASSIGN_OR_RETURN(const int from, WholeThen(","));
  JUIZ_ASSIGN_OR_RETURN(const int to, WholeThen(")"));
  return Add({.op = kReaches, .operands = {from, to, -1}, .value = NewNodeKey(), .field = list},
             begin);
}

absl::StatusOr<int> Expression::Reader::Matches(int begin) {
  JUIZ_ASSIGN_OR_RETURN(const Term word, Operand());
  if ((word.type != Type::kWord && word.type != Type::kSlice) || !Take(",") || !Take("'"))
    return Wrong("matches needs a word and a pattern, as in matches(name, '[a-z]+')");
  JUIZ_RETURN_IF_ERROR(Literal(begin).status());
  if (!Take(")")) return Expected("\")\"");
  JUIZ_ASSIGN_OR_RETURN(Pattern pattern, scope_->CompilePattern(expression_.literals_.back()));
  const int number = static_cast<int>(expression_.patterns_.size());
  expression_.patterns_.push_back(std::make_shared<const Pattern>(std::move(pattern)));
  expression_.nodes_[word.node].field = word.field;
  return Add({kMatches, {word.node, -1, -1}, number}, begin);
}

Expression::Reader::Term Expression::Reader::ItemOf(const Loop& loop, int begin) {
  Term item = loop.item;
  if (loop.names_field) {
    // Each use is a copy of the path.
    terms_ += expression_.Part(item.node).root();
    return item;
  }
  item.node = Add({.op = item.field == nullptr ? kCounter : kItem, .slot = loop.number}, begin);
  return item;
}

const Expression::Reader::Loop* Expression::Reader::FindLoop(absl::string_view name) const {
  for (size_t i = loops_.size(); i-- > 0;) {
    if (expression_.loop_names_[loops_[i].number] == name) return &loops_[i];
  }
  return nullptr;
}

bool Expression::Reader::StartsLoop() {
  const absl::string_view start = rest_;
  SkipSpaces();
  Name();
  SecondName();
  const bool found = TakeWord("in");
  rest_ = start;
  return found;
}

bool Expression::Reader::IsOnePath() {
  const absl::string_view start = rest_;
  SkipSpaces();
  bool found = !rest_.empty() && !absl::ascii_isdigit(rest_[0]) && !Name().empty();
  for (int depth = 0; found && !rest_.empty() && !absl::StartsWith(rest_, "..");) {
    if (depth == 0 && rest_[0] != '[' && rest_[0] != '.') break;
    depth += (rest_[0] == '[') - (rest_[0] == ']');
    rest_.remove_prefix(1);
    Name();
  }
  found = found && (Take(":") || Take(")") || (Take(",") && StartsLoop()));
  rest_ = start;
  return found;
}

}  // namespace juiz::schema
