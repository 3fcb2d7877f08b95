// The rules that relate the items of one list: distinct, in order, a graph.

#ifndef JUIZ_SERVICES_SCHEMA_LIST_RULES_H_
#define JUIZ_SERVICES_SCHEMA_LIST_RULES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "services/schema/plan.h"

namespace juiz::schema {

struct Violation {
  int64_t line;
  std::string message;
};

// Follows one list as it is read. Memory grows with the items read, never with a stated count.
class ListRules {
 public:
  static bool Apply(const Field& list) {
    return list.distinct || list.ordered || list.graph || !list.distinct_fields.empty();
  }

  ListRules(const Field& list, Cursor& cursor) : list_(list), cursor_(cursor) {}

  // Takes the item that the cursor has just passed. `bytes` is its wire form, or the word itself.
  std::optional<Violation> Add(absl::string_view bytes, int64_t line);

  std::optional<Violation> Finish(int64_t line);

 private:
  struct Edge {
    Number from;
    Number to;
    int64_t line;
    // The position of the item that states it.
    int64_t item;
  };

  std::optional<Violation> CheckOrder(absl::string_view bytes, int64_t line);
  std::optional<Violation> CheckDistinctFields(int64_t line);
  void AddEdges(int64_t line);
  // These leave one edge for each child, and for each two nodes that list each other.
  std::optional<Violation> ResolveParents(Number nodes);
  std::optional<Violation> ResolveNeighbors(Number nodes, int64_t line);

  // These take the edges once their ends are known to be nodes, numbered from 0.
  using Ends = std::pair<size_t, size_t>;
  std::optional<Violation> CheckDegrees(const std::vector<Ends>& ends, size_t nodes);
  std::optional<Violation> CheckSimple(const std::vector<Ends>& ends);
  std::optional<Violation> CheckComponents(const std::vector<Ends>& ends, size_t nodes,
                                           int64_t line);
  std::optional<Violation> CheckOneCycleEach(const std::vector<Ends>& ends, size_t nodes);
  std::optional<Violation> CheckNoDirectedCycle(const std::vector<Ends>& ends, size_t nodes,
                                                int64_t line);
  Violation AtEdge(size_t index, absl::string_view fault);

  const Field& list_;
  Cursor& cursor_;
  absl::flat_hash_map<std::string, int64_t> first_index_;
  absl::flat_hash_map<absl::int128, std::pair<int64_t, const Field*>> first_use_;
  Number previous_number_ = 0;
  std::string previous_word_;
  std::vector<Edge> edges_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_LIST_RULES_H_
