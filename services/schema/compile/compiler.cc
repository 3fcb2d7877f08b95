#include <algorithm>
#include <limits>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "juiz/v1/options.pb.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/schema/compile/layout.h"
#include "services/schema/compile/rule_compiler.h"
#include "services/schema/plan.h"

namespace juiz::schema {
namespace {

namespace pb = google::protobuf;

constexpr int kMaxDepth = 16;
constexpr int kMaxFields = 4096;
// A message or an enum is compiled again wherever it is used, so the source's size is no bound.
constexpr size_t kMaxExpandedBytes = kMiB;

bool IsWord(absl::string_view text) {
  return !text.empty() && text.size() <= kMaxFixedText &&
         std::ranges::none_of(text, absl::ascii_isspace);
}

template <typename Integer>
void SetInteger(Field& field) {
  field.low = std::numeric_limits<Integer>::min();
  field.high = std::numeric_limits<Integer>::max();
  field.is_signed = std::numeric_limits<Integer>::is_signed;
}

absl::Status SetEnum(Field& field) {
  field.kind = Field::Kind::kEnum;
  const pb::EnumDescriptor& type = *field.descriptor->enum_type();
  absl::flat_hash_set<absl::string_view> used;
  for (int i = 0; i < type.value_count(); ++i) {
    const std::string& word = type.value(i)->options().GetExtension(v1::word);
    if (word.empty()) continue;
    if (!IsWord(word) || !used.insert(word).second) {
      return Faulty(field, absl::StrCat(Quoted(word), " is used twice, or is not one word"), word);
    }
    field.words.push_back({word, type.value(i)->number()});
  }
  if (field.words.empty()) return Faulty(field, "no value of its enum has a (juiz.v1.word)");
  return absl::OkStatus();
}

absl::Status SetType(Field& field) {
  using Type = pb::FieldDescriptor;
  const Type::Type type = field.descriptor->type();
  field.zigzag = type == Type::TYPE_SINT32 || type == Type::TYPE_SINT64;
  field.utf8 = type == Type::TYPE_STRING;
  switch (type) {
      // clang-format off
    case Type::TYPE_BOOL:                           SetInteger<bool>(field); break;
    case Type::TYPE_INT32:  case Type::TYPE_SINT32: SetInteger<int32_t>(field); break;
    case Type::TYPE_INT64:  case Type::TYPE_SINT64: SetInteger<int64_t>(field); break;
    case Type::TYPE_UINT32:                         SetInteger<uint32_t>(field); break;
    case Type::TYPE_UINT64:                         SetInteger<uint64_t>(field); break;
    case Type::TYPE_DOUBLE:                         field.kind = Field::Kind::kDecimal; break;
    case Type::TYPE_STRING: case Type::TYPE_BYTES:  field.kind = Field::Kind::kWord; break;
    case Type::TYPE_MESSAGE:                        field.kind = Field::Kind::kMessage; break;
    case Type::TYPE_ENUM:                           return SetEnum(field);
    // clang-format on
    default:
      return Faulty(field, absl::StrCat("the type ", field.descriptor->type_name(),
                                        " has no text form; use int32, int64 or double"));
  }
  if (field.descriptor->is_map()) return Faulty(field, "a map has no order; use a list");
  if (field.descriptor->has_default_value()) return Faulty(field, "it cannot have a default");
  return absl::OkStatus();
}

// What surrounds an item in the text.
struct Context {
  bool starts_line = true;
  bool may_start_line = true;  // All that comes before it on its line can be empty.
  bool ends_line = true;
  bool ends_file = true;
};

// Whether the item can take no text at all.
bool MayBeEmpty(const Item& item) {
  if (item.kind == Item::Kind::kList)
    return !item.field->count.never_zero() && item.field->until.empty();
  if (item.kind != Item::Kind::kValue) return false;
  if (!item.field->record) return item.field->allow_empty;
  return std::ranges::all_of(item.field->record->lines, [](const Line& line) {
    return std::ranges::all_of(line.items, MayBeEmpty);
  });
}

// Whether `stop` can stand inside the text of a value. For a word, the printer sees to it.
bool MayHold(const Field& field, char stop) {
  return field.record || (field.kind == Field::Kind::kDecimal && stop == '.') ||
         std::ranges::any_of(field.words, [&](const EnumWord& word) {
           return word.text.find(stop, 1) != std::string::npos;
         });
}

std::optional<Stencil> MakeStencil(const Line& line) {
  if (line.each == nullptr || line.each->kind != Field::Kind::kInteger || line.each->digits > 0)
    return std::nullopt;
  Stencil stencil;
  for (const Item& item : line.items) {
    if (!item.glued && &item != &line.items.front()) stencil.Add(" ");
    if (item.kind == Item::Kind::kLiteral) {
      stencil.Add(item.literal);
    } else {
      stencil.Add(item.kind == Item::Kind::kIndex ? Stencil::Hole::kPosition
                                                  : Stencil::Hole::kValue);
    }
  }
  stencil.Add("\n");
  return stencil.room() <= kMaxFixedText ? std::optional(stencil) : std::nullopt;
}

// A later rule may look into a message that is already compiled.
void NoteKept(Record& record) {
  for (Field& field : record.fields) {
    record.keeps |= field.kept;
    if (field.record) NoteKept(*field.record);
  }
}

class Compiler {
 public:
  explicit Compiler(Plan& plan) : plan_(plan), rules_(plan) {}

  // Makes the fields of `record`, and of the messages in it.
  absl::Status Declare(Record& record, int depth) {
    JUIZ_RETURN_IF_ERROR(Expand(record, record.descriptor->options().ByteSizeLong()));
    record.fields.resize(record.descriptor->field_count());
    for (int i = 0; i < record.descriptor->field_count(); ++i) {
      const pb::FieldDescriptor* descriptor = record.descriptor->field(i);
      Field& field = record.fields[i] = {.descriptor = descriptor,
                                         .owner = &record,
                                         .id = plan_.field_count++,
                                         .name = std::string(descriptor->name()),
                                         .number = descriptor->number(),
                                         .repeated = descriptor->is_repeated(),
                                         .tag = descriptor->options().GetExtension(v1::tag)};
      if (plan_.field_count > kMaxFields) return Faulty(field, "the schema has over 4,096 fields");
      if (descriptor->real_containing_oneof() ? !IsWord(field.tag) : !field.tag.empty()) {
        return Faulty(field, "each member of a oneof, and no other, has a one-word (juiz.v1.tag)");
      }
      JUIZ_RETURN_IF_ERROR(SetType(field));
      size_t bytes = field.name.size() + descriptor->options().ByteSizeLong();
      for (const EnumWord& word : field.words) bytes += word.text.size();
      JUIZ_RETURN_IF_ERROR(Expand(record, bytes));
      if (field.kind != Field::Kind::kMessage) continue;
      if (depth == kMaxDepth) return Faulty(field, "messages are recursive, or nest over 16 deep");
      field.record = std::make_unique<Record>(Record{descriptor->message_type(), &field});
      JUIZ_RETURN_IF_ERROR(Declare(*field.record, depth + 1));
    }
    return absl::OkStatus();
  }

  // Compiles its lines and rules, in the order of the text.
  absl::Status LayOut(Record& record, Context context) {
    const auto& lines = record.descriptor->options().GetExtension(v1::layout).lines();
    for (int i = 0; i < lines.size(); ++i) {
      const absl::StatusOr<std::vector<Term>> terms = ParseLayoutLine(lines[i]);
      if (!terms.ok()) {
        return Faulty(record,
                      absl::StrCat("line ", Quoted(lines[i]), ": ", terms.status().message()),
                      lines[i]);
      }
      const bool last = i + 1 == lines.size();
      JUIZ_RETURN_IF_ERROR(LayOutLine(record, *terms,
                                      {.starts_line = i > 0 || context.starts_line,
                                       .may_start_line = i > 0 || context.may_start_line,
                                       .ends_line = !last || context.ends_line,
                                       .ends_file = last && context.ends_file}));
    }
    for (const Field& field : record.fields) {
      if (!rules_.HasBegun(field)) return Faulty(field, "it is not in its message's layout");
    }
    record.is_inline = !context.ends_line || record.lines.empty();
    const bool one_line = record.lines.size() == 1 && record.lines[0].each == nullptr;
    if (!record.lines.empty() && !one_line &&
        (record.is_inline || (!context.starts_line && record.lines[0].each != nullptr))) {
      return Faulty(*record.parent, "its message has several lines, so it cannot share a line");
    }
    return rules_.End(record);
  }

 private:
  absl::Status Expand(const Record& record, size_t bytes) {
    expanded_bytes_ += bytes;
    if (expanded_bytes_ <= kMaxExpandedBytes) return absl::OkStatus();
    return Faulty(record, "the schema takes over 1 MiB when each message is counted for each use");
  }

  absl::Status LayOutLine(Record& record, const std::vector<Term>& terms, Context context) {
    Line line;
    for (const Term& term : terms) {
      const Field* field =
          term.kind == Term::Kind::kName ? FindField(record, term.path[0]) : nullptr;
      if (field == nullptr) continue;
      if ((term.each || term.spread) && !field->repeated) return Faulty(*field, "it is not a list");
      if (term.each || (terms.size() == 1 && field->repeated && field->record && !term.spread)) {
        line.each = field;
      }
    }
    for (size_t i = 0; i < terms.size(); ++i) {
      const bool last = i + 1 == terms.size();
      Item& item = line.items.emplace_back(Item{.glued = terms[i].glued});
      JUIZ_RETURN_IF_ERROR(LayOutItem(record, line, terms[i], item,
                                      {.starts_line = i == 0 && context.starts_line,
                                       .may_start_line = context.may_start_line,
                                       .ends_line = last && context.ends_line,
                                       .ends_file = (last || line.each) && context.ends_file}));
      if (item.glued) JUIZ_RETURN_IF_ERROR(Glue(record, line.items[i - 1], item));
      context.may_start_line = context.may_start_line && MayBeEmpty(item);
    }
    line.stencil = MakeStencil(line);
    record.lines.push_back(std::move(line));
    return absl::OkStatus();
  }

  absl::Status LayOutItem(Record& record, const Line& line, const Term& term, Item& item,
                          Context context) {
    if (term.kind == Term::Kind::kLiteral) {
      item.kind = Item::Kind::kLiteral;
      item.literal = term.literal;
      return term.literal.size() <= kMaxFixedText ? absl::OkStatus()
                                                  : Faulty(record, "fixed words take over 1 KiB");
    }
    if (term.kind == Term::Kind::kIndex) {
      item.kind = Item::Kind::kIndex;
      item.field = line.each != nullptr ? line.each : record.parent;
      while (item.field != nullptr && !item.field->repeated) item.field = item.field->owner->parent;
      return item.field != nullptr ? absl::OkStatus() : Faulty(record, "@ stands in no list");
    }

    Field* field = FindField(record, term.path[0]);
    if (line.each != nullptr && (field != line.each || term.kind != Term::Kind::kName)) {
      return Faulty(*line.each, "a line that repeats for it can hold no other field");
    }
    if (term.kind == Term::Kind::kLength) return LayOutExtent(record, term, item);
    if (field == nullptr) return LayOutChoice(record, term, item, context);
    if (!field->tag.empty()) return Faulty(*field, "the layout must name its oneof instead");
    item.field = field;
    item.kind = field->repeated && line.each == nullptr ? Item::Kind::kList : Item::Kind::kValue;
    return LayOutField(*field, item.kind == Item::Kind::kList, context);
  }

  absl::Status LayOutField(Field& field, bool on_one_line, Context context) {
    JUIZ_RETURN_IF_ERROR(rules_.Begin(field));
    if (field.spaces && plan_.role == Role::kInput && (on_one_line || !context.ends_line)) {
      return Faulty(field, "a word with spaces must end its line");
    }
    if (field.allow_empty && plan_.role == Role::kInput && !field.length.known_ahead() &&
        (context.may_start_line || !context.ends_line)) {
      return Faulty(
          field,
          "a word that may be empty needs a stated length, or must end a line that has other text");
    }
    if (!field.until.empty()) {
      if (on_one_line && !context.ends_line) return Faulty(field, "its until must end the line");
    } else if (field.repeated && !field.count.known_ahead() && plan_.role == Role::kInput) {
      if (!(on_one_line ? context.ends_line : context.ends_file)) {
        return Faulty(field, absl::StrCat("it needs #", field.name, " in the layout or a count, ",
                                          "since more follows it"));
      }
      if (on_one_line && context.may_start_line && !field.count.never_zero()) {
        return Faulty(field,
                      "it needs a count, or a min_count of 1, since blank lines are skipped");
      }
    }
    if (field.record) {
      JUIZ_RETURN_IF_ERROR(
          LayOut(*field.record, {.starts_line = context.starts_line && !on_one_line,
                                 .may_start_line = context.may_start_line,
                                 .ends_line = context.ends_line && !on_one_line,
                                 .ends_file = context.ends_file && !field.repeated}));
    }
    return rules_.End(field);
  }

  absl::Status LayOutExtent(Record& record, const Term& term, Item& item) {
    Field* field = nullptr;
    for (const std::string& name : term.path) {
      if (field != nullptr) item.fields.push_back(field);
      Record* scope = field == nullptr ? &record : field->record.get();
      field = scope == nullptr ? nullptr : FindField(*scope, name);
      if (field == nullptr || !field->tag.empty()) {
        return Faulty(record, absl::StrCat("the layout asks for the length of ", name,
                                           ", which is no field there"));
      }
    }
    item.field = field;
    const bool word = !field->repeated || term.each;
    if (word && field->kind != Field::Kind::kWord)
      return Faulty(*field, "# is for lists and words");
    item.kind = word ? Item::Kind::kLength : Item::Kind::kCount;
    return rules_.StateExtent(*field, word);
  }

  absl::Status LayOutChoice(Record& record, const Term& term, Item& item, Context context) {
    const std::string& name = term.path[0];
    item.kind = Item::Kind::kChoice;
    for (Field& member : record.fields) {
      const pb::OneofDescriptor* oneof = member.descriptor->real_containing_oneof();
      if (oneof == nullptr || oneof->name() != name) continue;
      if (std::ranges::count(item.fields, member.tag, &Field::tag) > 0) {
        return Faulty(member, "another member has the same tag");
      }
      item.fields.push_back(&member);
      if (term.each || term.spread) return Faulty(record, name + " is a oneof, not a list");
      context.starts_line = context.may_start_line = false;
      JUIZ_RETURN_IF_ERROR(LayOutField(member, /*on_one_line=*/false, context));
    }
    if (item.fields.empty()) {
      return Faulty(record, absl::StrCat("the layout names ", name, ", which is no field of it"));
    }
    return absl::OkStatus();
  }

  // Tells the parser where `before` ends, with no space after it.
  absl::Status Glue(const Record& record, Item& before, const Item& after) const {
    before.stop = after.kind == Item::Kind::kLiteral ? after.literal[0] : '\0';
    if (plan_.role == Role::kOutput || before.kind == Item::Kind::kLiteral) return absl::OkStatus();
    const bool value = before.kind == Item::Kind::kValue;
    if (after.kind != Item::Kind::kLiteral || absl::ascii_isdigit(before.stop) ||
        before.kind == Item::Kind::kList || before.kind == Item::Kind::kChoice ||
        (value && MayHold(*before.field, before.stop))) {
      return Faulty(record, "two items of its layout cannot be told apart with no space between");
    }
    return absl::OkStatus();
  }

  Plan& plan_;
  RuleCompiler rules_;
  size_t expanded_bytes_ = 0;
};

}  // namespace

absl::StatusOr<Plan> Compile(const pb::Descriptor& message, Role role, const std::string& group) {
  Plan plan{.role = role, .root = std::make_unique<Record>(Record{&message}), .group = group};
  Compiler compiler(plan);
  JUIZ_RETURN_IF_ERROR(compiler.Declare(*plan.root, 1));
  JUIZ_RETURN_IF_ERROR(compiler.LayOut(*plan.root, {}));
  NoteKept(*plan.root);
  return plan;
}

}  // namespace juiz::schema
