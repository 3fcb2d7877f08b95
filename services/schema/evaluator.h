#ifndef JUIZ_SERVICES_SCHEMA_EVALUATOR_H_
#define JUIZ_SERVICES_SCHEMA_EVALUATOR_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "services/schema/expression.h"
#include "services/schema/paths.h"

namespace juiz::schema {

class Value;

// The lists and words of one input that rules look into, and what is known of them so far.
struct KeptValues {
  struct Held {
    Value* value = nullptr;
    // It differs for each message that has had the field.
    int64_t stamp = 0;
  };
  // A number, an enum or a letter that was read, and the position of its item in the outermost
  // list.
  struct Read {
    Value* value;
    const Field* field;
    Number position;
  };
  // What a loop came to, on one list, from its first place to its last.
  struct Result {
    int64_t stamp = 0;
    Number first = 0;
    Number last = 0;
    Number value = 0;
    // The values that the node's registers had.
    absl::InlinedVector<Number, 2> inputs;
  };
  struct Graph {
    int64_t stamp = 0;
    std::optional<Paths> paths;
  };
  // The values that a field with an `among` rule may take.
  struct Choices {
    int64_t stamp = 0;
    std::vector<Value*> values;
    absl::flat_hash_set<std::string> keys;
  };

  // The value must outlive the reading of its message.
  void Hold(const Field& field, Value& value);
  Value& Of(const Field& field);
  const Choices& ChoicesFor(const Field& field);
  // The paths along the edges of a held list, for the node that is kept under `key`.
  Paths& PathsIn(const Field& list, int64_t key);

  // Call it after changing a value that is held. The ends of edges must not change.
  void Forget() {
    if (!results.empty()) results.clear();
    if (!choices.empty()) choices.clear();
  }

  // By the id of a field.
  absl::flat_hash_map<int, Held> held;
  absl::flat_hash_map<int, Choices> choices;
  int64_t last_stamp = 0;
  // By the number that a loop is kept under.
  absl::flat_hash_map<int64_t, Result> results;
  absl::flat_hash_map<int64_t, Graph> graphs;
  // Loops go on only while this is positive.
  int64_t steps_left = INT64_MAX;
  // If it is set, it gets each value that is read.
  std::vector<Read>* reads = nullptr;
};

// Evaluates the nodes of one expression. The arguments must outlive it.
class Evaluator {
 public:
  // Where a loop stands. For a range, there is no list and no item.
  struct Place {
    Value* list = nullptr;
    Value* item = nullptr;
    Number position = 0;
  };

  // `kept` may be null if the expression looks into no list.
  Evaluator(const Expression& expression, absl::Span<const Number> registers, KeptValues* kept)
      : expression_(expression), registers_(registers), kept_(kept) {}

  Number Evaluate(int index);

  // It is false for NaN, and if an index was out of its range.
  bool Holds(int index);

  // Puts the loop at each of its places in turn, until `visit` gives false. Gives whether it went
  // through them all.
  bool ForEach(int loop, absl::FunctionRef<bool()> visit);

  // After a loop has ended, this is where it last stood.
  const Place& place(int slot) const { return places_[slot]; }

  // Whether an index was out of its range, or the steps ran out.
  bool missed() const { return missed_; }

 private:
  using enum Expression::Operator;
  using Node = Expression::Node;

  // The places of a loop, both included.
  struct Course {
    Value* list = nullptr;
    Number first = 1;
    Number last = 0;
  };

  Course CourseOf(const Node& loop);
  bool Follow(const Node& loop, const Course& course, absl::FunctionRef<bool()> visit);
  Number EvaluateLoop(int index);
  // A result with no value yet. Its stamp is 0 if it is not to be kept.
  KeptValues::Result NewResult(const Node& node) const;
  // The kept result of the node, if what it was worked out from is the same as for `wanted`.
  const KeptValues::Result* Recall(const Node& node, const KeptValues::Result& wanted) const;
  Number CountDistinct(const Node& node);
  void CollectKeys(int index, absl::flat_hash_set<std::string>& keys);
  bool Reaches(const Node& node);
  // Null if an index is out of its range. `position` is as in a Read.
  Value* Find(int index, Number& position);
  std::string TextOf(int index);
  std::string TextOfSlice(const Node& node);
  std::string TextOfLetters(absl::Span<Value> letters, const Field* field, Number position);

  const Expression& expression_;
  const absl::Span<const Number> registers_;
  KeptValues* const kept_;
  std::vector<Place> places_;
  bool missed_ = false;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_EVALUATOR_H_
