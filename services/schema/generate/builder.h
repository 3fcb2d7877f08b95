// One attempt at an input, made in the order of its text.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_BUILDER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_BUILDER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/schema/generate/chooser.h"
#include "services/schema/generate/footprint.h"
#include "services/schema/generate/generator.h"
#include "services/schema/generate/graph_shapes.h"
#include "services/schema/generate/palette.h"
#include "services/schema/generate/pattern_writer.h"
#include "services/schema/generate/sampler.h"
#include "services/schema/outline.h"
#include "services/schema/value.h"

namespace juiz::schema {

// What it builds nearly always obeys the rules, but the caller must check it with the parser.
class Builder {
 public:
  // `failures` is as for a Sampler.
  Builder(const Outline& outline, Footprint& footprint, const GeneratorOptions& options,
          Random& random, int size, int failures);

  // Draws numbers as kFirstRoundingSeed describes. Call it before Build().
  void AimAtRounding() { sampler_.AimAtRounding(); }

  // If it fails, failure() says which rule it could not meet.
  bool Build(Value& input);
  const std::string& failure() const { return failure_; }

  // The bytes that it has made, those thrown away included.
  // A number that was tried in vain counts as 16 bytes.
  int64_t work() const { return work_ + 16 * chooser_.wasted(); }
  // As in a Generator.
  bool was_capped() const { return was_capped_; }

 private:
  // Hands out each number once.
  class Pool {
   public:
    // The first free number from `wanted` on, going round to the start of the range.
    std::optional<absl::int128> Nearest(absl::int128 wanted, Range range);
    bool Take(absl::int128 number) { return next_.try_emplace(number, number + 1).second; }

   private:
    absl::int128 FirstFree(absl::int128 from);
    // For each number that is taken, a later one to try.
    absl::flat_hash_map<absl::int128, absl::int128> next_;
  };

  struct FieldState {
    Pool* pool = nullptr;
    std::optional<int64_t> forced;                       // The end of an edge.
    const std::vector<int64_t>* forced_items = nullptr;  // Parents or neighbours.
    std::vector<Palette> palettes;
    std::string letters;
    std::optional<PatternWriter> pattern;
  };

  // The graph that a list states. It has what the list's form needs.
  struct Shape {
    std::vector<Edge> edges;
    std::vector<int64_t> parents;
    std::vector<std::vector<int64_t>> neighbors;
  };

  // Each returns false after setting `failure_`.
  bool MakeRecord(const Record& record, Value& message);
  bool MakeList(const Field& list, Value& items);
  bool MakeShape(const Field& list, int64_t count, Shape& shape);
  bool MakeItems(const Field& list, int64_t count, const Shape& shape, Value& items);
  // Tries until `accept` takes what was made.
  bool MakeListItem(const Field& list, const Shape& shape, Value& item,
                    absl::FunctionRef<bool()> accept);
  bool MakeValue(const Field& field, Value& value);
  bool MakeChoice(const Field& field, Value& value);
  bool MakeCopy(const Field& field, const Value& model, Value& value);
  bool MakeWord(const Field& field, Value& word);
  bool MakeNumber(const Field& field, Value& value);
  // Chooses a count or a length, and leaves it in the extent's register.
  bool MakeSize(const Field& field, bool word);
  bool Fail(const Field& field, absl::string_view what);

  // The part of the range for which a size keeps the text within its budget.
  Range Affordable(int slot, Range range);
  absl::int128 DrawSize(int slot, Range range);
  bool CountsCases(int slot) const;
  int64_t MaxDegree(const GraphRule& graph) const;
  int64_t Nodes(const GraphRule& graph) const;
  void Arrange(const Field& field, bool word, Value& items);
  void Spend(int64_t bytes);

  const Outline& outline_;
  Footprint& footprint_;
  const GeneratorOptions& options_;
  Random& random_;
  Cursor cursor_;
  Sampler sampler_;
  Chooser chooser_;
  std::vector<FieldState> states_;
  std::vector<int> sums_;         // Registers.
  const Field* scope_ = nullptr;  // The innermost list.
  int64_t spent_ = 0;             // Bytes, as estimated.
  int64_t limit_;                 // What `spent_` may reach by the end of the scope's item.
  int64_t work_ = 0;
  // Every size is to be at its bound.
  const bool is_largest_;
  bool was_capped_ = false;
  std::string failure_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_BUILDER_H_
