// The rules that relate the items of one list: distinct, in order, a tree.

#ifndef JUIZ_SERVICES_SCHEMA_LIST_RULES_H_
#define JUIZ_SERVICES_SCHEMA_LIST_RULES_H_

#include <cstdint>
#include <optional>
#include <string>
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
    return list.distinct || list.increasing || list.non_decreasing || list.tree;
  }

  ListRules(const Field& list, Walk& walk) : list_(list), walk_(walk) {}

  // Takes the item that the walk has just passed. `bytes` is its wire form, or the word itself.
  std::optional<Violation> Add(absl::string_view bytes, int64_t line);

  std::optional<Violation> Finish(int64_t line);

 private:
  struct Edge {
    Number from;
    Number to;
    int64_t line;
  };

  std::optional<Violation> CheckOrder(absl::string_view bytes, int64_t line);

  const Field& list_;
  Walk& walk_;
  absl::flat_hash_map<std::string, int64_t> first_index_;
  Number previous_number_ = 0;
  std::string previous_word_;
  std::vector<Edge> edges_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_LIST_RULES_H_
