#include "services/schema/validator/validator_source.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "services/base/status.h"
#include "services/schema/validator/cpp_text.h"

namespace juiz::schema {
namespace {

// The code follows the printer: it expects each space and line end where that would write one.
// Names end in the id of their field, so that nested lists do not clash.
class ValidatorWriter {
 public:
  // A group's plan has the same fields and registers as the schema's own.
  struct Group {
    std::string name;
    const Record* record;
  };
  using Groups = std::vector<Group>;

  std::string Write(const Plan& plan, const Groups& groups) {
    Put("using namespace validator;\n");
    Put("Number r[$0];", plan.register_count + 1);
    Put("Value* held[$0];", plan.field_count + 1);
    Put("Edges graphs[$0];", plan.field_count + 1);
    Put("int64_t stamps[$0];\n", plan.field_count + 1);
    Open("int main(int argc, char** argv)");
    Put("Start(argc, argv);");
    WriteRecord(*plan.root, groups);
    Require("AtEnd()", "the input ends here");
    Put("return 42;");
    Close();
    return std::move(text_);
  }

 private:
  void Put(absl::string_view form, const auto&... arguments) {
    absl::StrAppend(&text_, std::string(2 * depth_, ' '), absl::Substitute(form, arguments...),
                    "\n");
  }
  void Open(absl::string_view head, const auto&... arguments) {
    Put(absl::StrCat(head, head.empty() ? "{" : " {"), arguments...);
    ++depth_;
  }
  void Close() {
    --depth_;
    Put("}");
  }
  void Require(const std::string& condition, const std::string& rule) {
    Put("Require($0, $1);", condition, CppString(rule));
  }

  static std::string Stop(char stop) { return absl::StrCat("char(", static_cast<int>(stop), ")"); }

  // The size of an extent that is known ahead.
  static std::string CppExpected(const Extent& extent) {
    return extent.stated ? absl::StrCat("r[", extent.slot, "]")
                         : "std::floor(" + CppExpression(*extent.exact) + ")";
  }

  void WriteRecord(const Record& record, const Groups& groups) {
    if (record.keeps) {
      const Field* parent = record.parent;
      const std::string message =
          parent == nullptr ? "input_value" : absl::StrCat("value", parent->id);
      if (parent == nullptr || !parent->kept) Put("Value $0;", message);
      Put("$0.parts.resize($1);", message, record.fields.size());
      for (const Field& field : record.fields) {
        if (field.kept)
          Put("held[$0] = &$1.parts[$2], ++stamps[$0];", field.id, message, PlaceOf(field));
      }
    }
    for (const Line& line : record.lines) {
      const auto write_line = [&] { WriteLine(record, line, groups); };
      line.each == nullptr ? write_line() : WriteList(*line.each, "!AtEnd()", write_line);
      if (line.each != nullptr && !line.each->until.empty()) Put("EndLine();");
    }
    for (const Expression& condition : record.requirements)
      Require("IsTrue(" + CppExpression(condition) + ")", condition.text());
    for (const auto& [name, own] : groups) {
      for (const Expression& condition : std::span(own->requirements).last(own->group_rules)) {
        Require(absl::Substitute("input.groups.count($0) == 0 || IsTrue($1)", CppString(name),
                                 CppExpression(condition)),
                absl::StrCat(condition.text(), ", in the group ", name));
      }
    }
  }

  void WriteLine(const Record& record, const Line& line, const Groups& groups) {
    for (const Item& item : line.items) {
      // A message that ends the line writes the line end itself.
      const auto end_line = [&](const Field* last) {
        const bool is_ended = last != nullptr && last->record && !last->record->is_inline;
        if (&item == &line.items.back() && !record.is_inline && !is_ended) Put("EndLine();");
      };
      if (item.glued) Put("input.space_due = false;");
      if (item.kind == Item::Kind::kChoice) {
        WriteChoice(item, groups, end_line);
        continue;
      }
      WriteItem(item, groups);
      end_line(item.kind == Item::Kind::kValue ? item.field : nullptr);
    }
    if (line.items.empty() && !record.is_inline) Put("EndLine();");
  }

  void WriteChoice(const Item& item, const Groups& groups,
                   absl::FunctionRef<void(const Field*)> end_line) {
    std::string tags;
    for (const Field* member : item.fields) absl::StrAppend(&tags, CppString(member->tag), ", ");
    Open("");
    Put("static const std::vector<std::string> tags = std::initializer_list<std::string>{$0};",
        tags);
    Put("const Number choice$0 = OneOf(' ', tags);", item.fields[0]->id);
    Put("Trace(choice$0);", item.fields[0]->id);
    for (size_t i = 0; i < item.fields.size(); ++i) {
      Open("if (choice$0 == $1)", item.fields[0]->id, i);
      WriteValue(*item.fields[i], ' ', groups);
      end_line(item.fields[i]);
      Close();
    }
    Close();
  }

  void WriteItem(const Item& item, const Groups& groups) {
    using enum Item::Kind;
    if (item.kind == kLiteral) return Put("Literal($0);", CppString(item.literal));
    const Field& field = *item.field;
    if (item.kind == kValue) return WriteValue(field, item.stop, groups);
    if (item.kind == kList)
      return WriteList(field, "!AtLineEnd()", [&] { WriteValue(field, ' ', groups); });
    if (item.kind == kIndex) {
      return Require(absl::Substitute("Integer($0) == index$1 + 1", Stop(item.stop), field.id),
                     field.name + " are numbered from 1");
    }
    const Extent& extent = item.kind == kCount ? field.count : field.length;
    const std::string size = absl::StrCat("r[", extent.slot, "]");
    Put("$0 = Integer($1);", size, Stop(item.stop));
    Require(size + " >= 0", "#" + field.name + " >= 0");
    WriteBounds(size, "#" + field.name, extent.bounds);
    if (extent.exact) WriteExact(size, "#" + field.name, *extent.exact);
  }

  void WriteBounds(const std::string& value, const std::string& name, const Bounds& bounds) {
    if (bounds.min)
      Require(value + " >= " + CppExpression(*bounds.min), name + " >= " + bounds.min->text());
    if (bounds.max)
      Require(value + " <= " + CppExpression(*bounds.max), name + " <= " + bounds.max->text());
  }

  void WriteExact(const std::string& value, const std::string& name, const Expression& exact) {
    Require(value + " == std::floor(" + CppExpression(exact) + ")", name + " == " + exact.text());
  }

  // `size` is the size that was read.
  void WriteExtent(const std::string& size, const std::string& name, const Extent& extent) {
    if (extent.stated) {
      Require(absl::Substitute("$0 == r[$1]", size, extent.slot), name + " is as stated");
    } else {
      WriteBounds(size, name, extent.bounds);
      if (extent.exact) WriteExact(size, name, *extent.exact);
    }
    Put("r[$0] = $1;", extent.slot, size);
    for (const int sum : extent.sums) Put("r[$0] += $1;", sum, size);
  }

  void WriteList(const Field& list, const char* has_more, absl::FunctionRef<void()> write_item) {
    const int id = list.id;
    const Extent& count = list.count;
    Open("");
    for (const int sum : list.resets) Put("r[$0] = 0;", sum);
    Put("Number index$0 = 0;", id);
    if (list.distinct) Put("std::set<std::string> items$0;", id);
    if (!list.distinct_fields.empty()) Put("std::set<Number> values$0;", id);
    if (list.ordered) Put("Value previous$0, key$0;", id);
    if (list.graph) Put("Edges edges$0;", id);
    if (count.known_ahead()) {
      Put("const Number count$0 = $1;", id, CppExpected(count));
      Require(absl::Substitute("count$0 <= 0x1p30", id), list.name + " fit in a file");
    }
    const std::string goes_on =
        count.known_ahead()  ? absl::Substitute("index$0 < count$0", id)
        : list.until.empty() ? has_more
                             : "!TakeEnding(" + CppString(absl::StripSuffix(list.until, " ")) + ")";
    Open("for (; $0; ++index$1)", goes_on, id);
    if (list.position_slot >= 0) Put("r[$0] = index$1 + 1;", list.position_slot, id);
    if (list.distinct) Put("const size_t start$0 = (++input.tracing, input.trace.size());", id);
    if (!count.known_ahead()) Put("const size_t next$0 = input.next;", id);
    write_item();
    if (!count.known_ahead())
      Require(absl::Substitute("input.next > next$0", id), list.name + " take some text");
    WriteRulesOfItem(list);
    Close();
    Put("Trace(index$0);", id);
    WriteExtent(absl::StrCat("index", id), "#" + list.name, count);
    if (list.graph) WriteGraph(list);
    Close();
  }

  void WriteRulesOfItem(const Field& list) {
    const int id = list.id;
    if (list.distinct) {
      Require(absl::Substitute("items$0.insert(input.trace.substr(start$0)).second", id),
              list.name + " are distinct");
      Put("--input.tracing;");
    }
    for (const Field* field : list.distinct_fields)
      Require(absl::Substitute("values$0.insert(r[$1]).second", id, field->slot),
              field->name + " is used once");
    if (list.ordered) {
      for (const Field* part : list.order_by)
        Put("key$0.parts.push_back(*held[$1]);", id, part->id);
      Require(absl::Substitute("index$0 == 0 || Order(key$0, previous$0) $1$2 0", id,
                               list.descending ? "<" : ">", list.strictly ? "" : "="),
              list.name + " are in order");
      Put("previous$0 = std::exchange(key$0, Value());", id);
    }
    if (!list.graph) return;
    const GraphRule& graph = *list.graph;
    if (graph.form == GraphRule::Form::kEdges) {
      Put("edges$0.emplace_back(r[$1], r[$2]);", id, graph.from->slot, graph.to->slot);
    } else if (graph.form == GraphRule::Form::kParents) {
      Put("edges$0.emplace_back(held[$0]->parts.back().number, $1 + index$0);", id,
          graph.first_node);
    } else {
      Put("for (const Value& to : held[$0]->parts) edges$1.emplace_back($2 + index$1, to.number);",
          graph.to->id, id, graph.first_node);
    }
  }

  void WriteGraph(const Field& list) {
    const GraphRule& graph = *list.graph;
    const std::string form = absl::StrCat(
        graph.form == GraphRule::Form::kParents ? "p" : "", graph.parents_first ? "f" : "",
        graph.form == GraphRule::Form::kNeighbors ? "n" : "", graph.simple ? "s" : "",
        graph.connected ? "c" : "", graph.acyclic ? "a" : "", graph.directed ? "d" : "",
        graph.pseudoforest ? "o" : "");
    Put("CheckGraph({$0, $1, $2, \"$3\"}, index$4, edges$4);", CppExpression(graph.nodes),
        graph.first_node, graph.max_degree ? CppExpression(*graph.max_degree) : "INFINITY", form,
        list.id);
    Put("graphs[$0] = std::move(edges$0);", list.id);
  }

  void WriteValue(const Field& field, char stop, const Groups& groups) {
    Open("");
    if (field.kept) {
      const bool is_item = field.repeated || !field.tag.empty();
      Put(is_item ? "Value& value$0 = held[$0]->parts.emplace_back();"
                  : "Value& value$0 = *held[$0];",
          field.id);
    }
    if (field.record) {
      Groups inner = groups;
      for (Group& group : inner) group.record = group.record->fields[PlaceOf(field)].record.get();
      WriteRecord(*field.record, inner);
      return Close();
    }
    field.kind == Field::Kind::kWord ? WriteWord(field, stop) : WriteNumber(field, stop);
    const char* const value = field.kind == Field::Kind::kWord ? "Word(word)" : "Value{number, {}}";
    if (field.kept) Put("value$0 = $1;", field.id, value);
    if (field.ordered) Put("key$0 = $1;", field.id, value);
    if (field.among) WriteAmong(field);
    Close();
  }

  void WriteNumber(const Field& field, char stop) {
    if (field.kind == Field::Kind::kEnum) {
      std::string words;
      for (const EnumWord& word : field.words) absl::StrAppend(&words, CppString(word.text), ", ");
      Put("static const std::vector<std::string> words = std::initializer_list<std::string>{$0};",
          words);
      Put("const Number number = OneOf($0, words);", Stop(stop));
    } else if (field.kind == Field::Kind::kDecimal) {
      Put("const Number number = Decimal($0, $1, $2);", Stop(stop),
          field.exact_decimals ? *field.decimals : 0, field.decimals.value_or(INT32_MAX));
    } else {
      Put("const Number number = Integer($0, $1);", Stop(stop), std::max(field.digits, 1));
      const std::string low = CppNumber(static_cast<Number>(field.low));
      const std::string high = CppNumber(static_cast<Number>(field.high));
      Require(absl::Substitute("number >= $0 && number <= $1", low, high),
              absl::StrCat(FormatNumber(static_cast<Number>(field.low)), " <= ", field.name,
                           " <= ", FormatNumber(static_cast<Number>(field.high))));
    }
    if (field.kind != Field::Kind::kInteger || field.bounds_vary)
      WriteBounds("number", field.name, field.bounds);
    Put("Trace(number);");
    if (field.slot >= 0) Put("r[$0] = number;", field.slot);
    for (const int sum : field.sums) Put("r[$0] += number;", sum);
  }

  void WriteWord(const Field& field, char stop) {
    const Extent& length = field.length;
    std::string reader = field.allow_empty ? "TokenOrLineEnd" : "Token";
    if (field.allow_empty && length.known_ahead())
      reader = CppExpected(length) + " == 0 ? NoToken() : Token";
    Put("const std::string word = $0($1);", reader, Stop(field.spaces ? '\n' : stop));
    Put("Trace(word);");
    WriteExtent("Number(word.size())", "the length of " + field.name, field.length);
    if (field.alphabet) {
      Put("static const std::string allowed = \"$0\";", field.alphabet->to_string());
      Require(
          "std::all_of(word.begin(), word.end(), [](unsigned char c) { return allowed[255 - c] == "
          "'1'; })",
          field.name + " has only " + field.alphabet_text);
    }
    if (field.pattern) {
      Put("static const Automaton pattern = $0;", CppPattern(*field.pattern));
      Require("Matches(word, pattern)", field.name + " matches " + field.pattern->text);
    }
    if (field.utf8) Require("IsUtf8(word)", field.name + " is UTF-8");
  }

  void WriteAmong(const Field& field) {
    const auto [list, member] = *field.among;
    Put("static int64_t stamp;");
    Put("static std::set<Value> choices;");
    Open("if (std::exchange(stamp, stamps[$0]) != stamps[$0])", list->id);
    Put("choices.clear();");
    std::vector<const Field*> path = {member};
    while (path.back() != list) path.push_back(path.back()->owner->parent);
    std::string holder = absl::StrCat("(*held[", list->id, "])");
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
      const Field& part = **step;
      if (&part != list) absl::StrAppend(&holder, ".parts[", PlaceOf(part), "]");
      if (!part.repeated && part.tag.empty()) continue;
      Put("for (const Value& item$0 : $1.parts)", part.id, holder);
      holder = absl::StrCat("item", part.id);
    }
    Put("  choices.insert($0);", holder);
    Close();
    Require(absl::Substitute("choices.count(value$0) > 0", field.id),
            field.name + " is among " + list->name);
  }

  std::string text_;
  size_t depth_ = 0;
};

}  // namespace

absl::StatusOr<std::string> WriteValidator(const Schema& schema) {
  std::vector<std::shared_ptr<const Schema>> owners;
  ValidatorWriter::Groups groups;
  for (const std::string& name : schema.input().groups) {
    JUIZ_ASSIGN_OR_RETURN(owners.emplace_back(), schema.ForGroup(name));
    groups.push_back({name, owners.back()->input().root.get()});
  }
  return ValidatorWriter().Write(schema.input(), groups);
}

}  // namespace juiz::schema
