// Expression::Parse: the grammar of expressions, and their types.

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "google/protobuf/descriptor.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/schema/compile/rule_compiler.h"
#include "services/schema/expression.h"

namespace juiz::schema {

// Precedence climbing. Each method returns the node of what it read.
class Expression::Reader {
 public:
  Reader(Expression& expression, Resolver resolve, FieldScope* scope)
      : expression_(expression), rest_(expression.text_), resolve_(resolve), scope_(scope) {}

  absl::Status ReadAll() {
    JUIZ_RETURN_IF_ERROR(Whole().status());
    SkipSpaces();
    return rest_.empty() ? absl::OkStatus() : Expected("an operator");
  }

 private:
  using enum Operator;

  static constexpr int kMaxTerms = 256;
  static constexpr int kComparison = 3;
  static constexpr int kUnary = 6;

  // A node, and what it gives.
  struct Term {
    enum class Type { kNumber, kLiteral, kLetter, kEnum, kWord, kList, kMessage };

    int node;
    Type type = Type::kNumber;
    Field* field = nullptr;
    // It lies in the item at which a loop stands, with no index on the way.
    bool is_current = false;
  };
  using Type = Term::Type;

  // A loop whose body is being read.
  struct Loop {
    int number;
    int domain;
    // Its node is used only if the loop's name stands for a field of the item.
    Term item;
    bool names_field = false;
  };

  static absl::Status Wrong(const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(why...));
  }

  // A number, which may be a conditional.
  absl::StatusOr<int> Whole() {
    const int begin = Column();
    JUIZ_ASSIGN_OR_RETURN(const int condition, AsNumber(Binary(0)));
    if (!Take("?")) return condition;
    JUIZ_ASSIGN_OR_RETURN(const int yes, WholeThen(":"));
    JUIZ_ASSIGN_OR_RETURN(const int no, Whole());
    return Add({kConditional, {condition, yes, no}}, begin);
  }

  absl::StatusOr<int> WholeThen(absl::string_view closer) {
    JUIZ_ASSIGN_OR_RETURN(const int node, Whole());
    if (!Take(closer)) return Expected(Quoted(closer));
    return node;
  }

  absl::StatusOr<int> AsNumber(const absl::StatusOr<Term>& term) const {
    JUIZ_RETURN_IF_ERROR(term.status());
    if (term->type == Type::kNumber) return term->node;
    return Wrong(expression_.TextOf(term->node), term->type == Type::kList
                                                     ? " has many values; use # or sum()"
                                                     : " is not a number");
  }

  absl::StatusOr<Term> Binary(int lowest) {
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
      if (compared) JUIZ_RETURN_IF_ERROR(MakeComparable(left, right));
      JUIZ_ASSIGN_OR_RETURN(const int first, AsNumber(left));
      JUIZ_ASSIGN_OR_RETURN(const int second, AsNumber(right));
      left = {Add({next->op, {first, second, -1}}, begin)};
    }
  }

  // Turns two words, letters or enums into numbers that compare as they do.
  absl::Status MakeComparable(Term& left, Term& right) {
    const auto is_word = [](const Term& term) {
      return term.type == Type::kWord || term.type == Type::kLiteral;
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

  absl::StatusOr<Term> Operand() {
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

  absl::StatusOr<int> Call(absl::string_view function, int begin) {
    static constexpr std::pair<absl::string_view, Operator> kLoops[] = {
        {"all", kAll}, {"any", kAny},   {"count", kSum},
        {"sum", kSum}, {"min", kLeast}, {"max", kGreatest}};
    static constexpr std::pair<absl::string_view, Operator> kPlain[] = {
        {"abs", kAbs}, {"floor", kFloor}, {"round", kRound},
        {"min", kMin}, {"max", kMax},     {"gcd", kGcd}};
    const auto name_of = [](const auto& entry) { return entry.first; };
    const auto* loop = std::ranges::find(kLoops, function, name_of);
    const auto* plain = std::ranges::find(kPlain, function, name_of);
    const bool is_loop = loop != std::end(kLoops);
    if (is_loop && StartsLoop()) return Loops(loop->second, function == "count", begin);
    if (function == "sum" && !LooksIntoLists()) {
      Reference reference{.length = Take("#"), .sum = true};
      JUIZ_RETURN_IF_ERROR(ReadNames(reference));
      if (!Take(")")) return Expected("\")\"");
      return AsNumber(Register(reference, begin));
    }
    if (function == "sum" || (is_loop && plain != std::end(kPlain) && IsOnePath()))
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

  // Reads "x in list, a, b in list, i in 1..n: body)".
  absl::StatusOr<int> Loops(Operator op, bool counts, int begin) {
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
    JUIZ_ASSIGN_OR_RETURN(int body, WholeThen(")"));
    if (counts) body = Add({kTruth, {body, -1, -1}}, begin);
    return Close(op, body, outer, begin);
  }

  // Reads "list)", for a function of all its numbers.
  absl::StatusOr<int> OverList(Operator op, int begin) {
    const size_t outer = loops_.size();
    JUIZ_RETURN_IF_ERROR(Domain(""));
    if (!Take(")")) return Expected("\")\"");
    JUIZ_ASSIGN_OR_RETURN(const int body, AsNumber(Load(ItemOf(loops_.back(), begin), begin)));
    return Close(op, body, outer, begin);
  }

  // Begins a loop over a list, a word or a range. A path through other lists begins one for each.
  absl::Status Domain(absl::string_view name) {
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

  void PushItems(absl::string_view name, const Term& list) {
    Term item = Inside(list, 0);
    item.is_current = list.is_current || IsOutsideLoops(list.node);
    Push(name, list.node, item);
  }

  void Push(absl::string_view name, int domain, const Term& item) {
    loops_.push_back({static_cast<int>(expression_.loop_names_.size()), domain, item});
    expression_.loop_names_.emplace_back(name);
  }

  // Ends the loops after the first `outer`.
  int Close(Operator op, int body, size_t outer, int begin) {
    static std::atomic<int64_t> last_key = 0;
    const int first = loops_[outer].number;
    for (; loops_.size() > outer; loops_.pop_back())
      body = Add({op, {loops_.back().domain, body, -1}, loops_.back().number}, begin);
    // Its result can be kept if it depends on one list alone, apart from the ends of a range.
    const auto [domain, inner, none] = expression_.nodes_[body].operands;
    const Field* list = nullptr;
    const Expression whole =
        expression_.Part(expression_.nodes_[domain].op == kRange ? inner : body);
    for (const Node& node : whole.nodes_) {
      const bool is_place = node.op == kItem || node.op == kCounter || node.op == kLater;
      if (node.op == kVariable || (is_place && node.slot < first) ||
          (node.op == kField && list != nullptr && node.field != list))
        return body;
      if (node.op == kField) list = node.field;
    }
    expression_.nodes_[body].field = list;
    expression_.nodes_[body].value = list == nullptr ? 0 : ++last_key;
    return body;
  }

  // Whether the path is a field, or leads from one through plain messages.
  bool IsOutsideLoops(int index) const {
    const Node& node = expression_.nodes_[index];
    return node.op == kField || (node.op == kMember && IsOutsideLoops(node.operands[0]));
  }

  static Type TypeOfItem(const Field& field) {
    return field.record                       ? Type::kMessage
           : field.kind == Field::Kind::kWord ? Type::kWord
           : field.kind == Field::Kind::kEnum ? Type::kEnum
                                              : Type::kNumber;
  }

  // A member of a oneof is a list of one item or none.
  static Term OfField(int node, Field& field, bool is_current) {
    field.kept = true;
    return {node, field.repeated || !field.tag.empty() ? Type::kList : TypeOfItem(field), &field,
            is_current};
  }

  // An item of a list, or a letter of a word.
  static Term Inside(const Term& whole, int node) {
    return {node, whole.type == Type::kWord ? Type::kLetter : TypeOfItem(*whole.field),
            whole.field};
  }

  Term ItemOf(const Loop& loop, int begin) {
    Term item = loop.item;
    if (loop.names_field) {
      // Each use is a copy of the path.
      terms_ += expression_.Part(item.node).root();
      return item;
    }
    item.node = Add({.op = item.field == nullptr ? kCounter : kItem, .slot = loop.number}, begin);
    return item;
  }

  const Loop* FindLoop(absl::string_view name) const {
    for (size_t i = loops_.size(); i-- > 0;) {
      if (expression_.loop_names_[loops_[i].number] == name) return &loops_[i];
    }
    return nullptr;
  }

  // Reads "rows[i].cells". With `spreads`, a list on the way begins a loop, and needs no index.
  absl::StatusOr<Term> Path(bool spreads) {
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
        JUIZ_ASSIGN_OR_RETURN(const int place, WholeThen("]"));
        term = Inside(term, Add({kIndex, {term.node, place, -1}}, begin));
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
      const int node =
          Add({.op = kMember, .operands = {term.node, -1, -1}, .field = member}, begin);
      term = OfField(node, *member, term.is_current);
    }
  }

  // Gives the value of a part that has one.
  Term Load(Term part, int begin) {
    if (part.field == nullptr || part.type > Type::kEnum) return part;
    const bool has_register = part.is_current && part.type != Type::kLetter;
    part.node = Add({.op = kLoad,
                     .operands = {part.node, -1, -1},
                     .slot = has_register ? scope_->ValueSlot(*part.field) : -1,
                     .field = part.field},
                    begin);
    return part;
  }

  absl::StatusOr<Term> Named(int begin) {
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

  absl::Status ReadNames(Reference& reference) {
    do {
      reference.path.emplace_back(Name());
      if (reference.path.back().empty()) return Expected("a number or a field");
    } while (!absl::StartsWith(rest_, "..") && absl::ConsumePrefix(&rest_, "."));
    return absl::OkStatus();
  }

  // The field that the names lead to, or null.
  Field* FieldAt(const std::vector<std::string>& path) const {
    Field* field = scope_ == nullptr || path.empty() ? nullptr : scope_->Find(path[0]);
    for (size_t i = 1; field != nullptr && i < path.size(); ++i)
      field = field->record ? FindField(*field->record, path[i]) : nullptr;
    return field;
  }

  absl::StatusOr<Term> Register(const Reference& reference, int begin) {
    JUIZ_ASSIGN_OR_RETURN(const int slot, resolve_(reference));
    Field* field = reference.length ? nullptr : FieldAt(reference.path);
    if (field != nullptr && field->kind != Field::Kind::kEnum) field = nullptr;
    const int node = Add({.op = kVariable, .slot = slot, .field = field}, begin);
    if (!expression_.Reads(slot))
      expression_.variables_.push_back({std::string(expression_.TextOf(node)), slot, field});
    return Term{node, field == nullptr ? Type::kNumber : Type::kEnum, field};
  }

  // A fraction is read as a double, as the values that it bounds are.
  absl::StatusOr<Term> Numeral() {
    const int begin = Column();
    const absl::string_view text = rest_.substr(0, rest_.find(".."));
    uint64_t integer = 0;
    double decimal = 0;
    const auto as_integer = std::from_chars(text.begin(), text.end(), integer);
    const auto as_decimal = std::from_chars(text.begin(), text.end(), decimal);
    if (as_decimal.ec != std::errc()) return Expected("a number in range");
    rest_.remove_prefix(as_decimal.ptr - text.data());
    const bool whole = as_integer.ec == std::errc() && as_integer.ptr == as_decimal.ptr;
    return Term{
        Add({.op = kConstant, .value = whole ? static_cast<Number>(integer) : decimal}, begin)};
  }

  absl::StatusOr<Term> Literal(int begin) {
    const size_t end = rest_.find('\'');
    if (end == rest_.npos) return Wrong("a quote is not closed");
    const int number = static_cast<int>(expression_.literals_.size());
    expression_.literals_.emplace_back(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return Term{Add({.op = kText, .slot = number}, begin), Type::kLiteral};
  }

  // These three look ahead, and take nothing.

  bool StartsLoop() {
    const absl::string_view start = rest_;
    SkipSpaces();
    Name();
    SecondName();
    const bool found = TakeWord("in");
    rest_ = start;
    return found;
  }

  // Whether a path is all that comes before the next colon or bracket, or before the next loop.
  bool IsOnePath() {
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

  // Whether the next path is more than a register can hold.
  bool LooksIntoLists() {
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

  absl::string_view Name() {
    size_t size = 0;
    while (size < rest_.size() && (absl::ascii_isalnum(rest_[size]) || rest_[size] == '_')) ++size;
    const absl::string_view name = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return name;
  }

  // The b of "a, b in", or nothing.
  absl::string_view SecondName() {
    if (!Take(",")) return "";
    SkipSpaces();
    return Name();
  }

  void SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  bool Take(absl::string_view text) {
    SkipSpaces();
    return absl::ConsumePrefix(&rest_, text);
  }

  bool TakeWord(absl::string_view word) {
    SkipSpaces();
    return Name() == word;
  }

  // It passes over spaces first.
  int Column() {
    SkipSpaces();
    return static_cast<int>(expression_.text_.size() - rest_.size());
  }

  int Add(Node node, int begin) {
    node.begin = begin;
    node.end = static_cast<int>(expression_.text_.size() - rest_.size());
    expression_.nodes_.push_back(node);
    return expression_.root();
  }

  absl::Status Expected(absl::string_view what) const {
    return Wrong("expected ", what, " at column ", expression_.text_.size() - rest_.size() + 1);
  }

  Expression& expression_;
  absl::string_view rest_;
  Resolver resolve_;
  FieldScope* const scope_;
  std::vector<Loop> loops_;
  int terms_ = 0;
};

absl::StatusOr<Expression> Expression::Parse(absl::string_view text, Resolver resolve,
                                             FieldScope* scope) {
  Expression expression;
  expression.text_ = std::string(text);
  JUIZ_RETURN_IF_ERROR(Reader(expression, resolve, scope).ReadAll());
  return expression.Part(expression.root());
}

}  // namespace juiz::schema
