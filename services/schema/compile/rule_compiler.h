// The half of the compiler that reads rules. The other half calls it in the order of the text, so
// it knows what an expression may name: only what has been read by then.

#ifndef JUIZ_SERVICES_SCHEMA_COMPILE_RULE_COMPILER_H_
#define JUIZ_SERVICES_SCHEMA_COMPILE_RULE_COMPILER_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "services/schema/schema.h"

namespace juiz::schema {

// An error that names the field or message at fault.
absl::Status Faulty(const auto& field_or_record, absl::string_view why,
                    absl::string_view option = "") {
  return SchemaError(field_or_record.descriptor->full_name(), why, option);
}

Field* FindField(Record& record, absl::string_view name);

class RuleCompiler {
 public:
  explicit RuleCompiler(Plan& plan) : plan_(plan) {}

  // The text states the field's count here or, with `word`, the length of its words.
  absl::Status StateExtent(Field& field, bool word);

  // The field's value, or its list, begins or ends here.
  absl::Status Begin(Field& field);
  absl::Status End(Field& field);

  absl::Status End(Record& record);

  bool HasBegun(const Field& field) const { return begun_.contains(&field); }

 private:
  class Scope;

  absl::Status CompileExtent(Field& field, bool word);
  absl::Status CompileBounds(Field& field);
  // `rule` is a v1::Tree or a v1::Graph.
  template <typename Rule>
  absl::Status CompileGraph(Field& field, const std::string& name, const Rule& rule);
  absl::Status CompileDistinctFields(Field& field);
  absl::Status CompileOrder(Field& field);
  absl::StatusOr<Pattern> CompilePattern(absl::string_view text);
  absl::Status CompileAmong(Field& field);
  absl::Status CompileCondition(Record& record, absl::string_view option, const std::string& text,
                                std::vector<Expression>& conditions);
  // A field of the list's items that holds one integer, or null.
  const Field* IntegerOfItem(Field& list, absl::string_view name);
  // Leaves `expression` empty if `text` is.
  absl::Status Compile(Field& field, absl::string_view rule, const std::string& text,
                       std::optional<Expression>& expression);
  absl::StatusOr<int> Resolve(Record& scope, const Reference& reference);
  // `list` is where to start looking outwards for a list.
  absl::StatusOr<int> ResolvePosition(Field* list);
  int ResolveSum(Field& list, Field& field, bool length);
  int ValueSlot(Field& field);

  Plan& plan_;
  absl::flat_hash_set<const Field*> begun_;
  absl::flat_hash_set<const Field*> ended_;
  size_t condition_bytes_ = 0;
  size_t pattern_states_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPILE_RULE_COMPILER_H_
