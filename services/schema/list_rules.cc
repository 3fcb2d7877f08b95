#include "services/schema/list_rules.h"

#include <numeric>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"

namespace juiz::schema {

std::optional<Violation> ListRules::Add(absl::string_view bytes, int64_t line) {
  if (list_.distinct) {
    const auto [first, added] = first_index_.try_emplace(bytes, walk_.index(list_));
    if (!added) {
      return Violation{line, absl::StrCat(walk_.ItemPath(list_), " repeats ", walk_.Path(list_),
                                          "[", first->second, "], but items must be distinct")};
    }
  }
  if (list_.tree) {
    edges_.push_back({walk_[list_.tree->from->slot], walk_[list_.tree->to->slot], line});
  }
  return list_.increasing || list_.non_decreasing ? CheckOrder(bytes, line) : std::nullopt;
}

std::optional<Violation> ListRules::CheckOrder(absl::string_view bytes, int64_t line) {
  const bool words = list_.kind == Field::Kind::kWord;
  const Number number = words ? 0 : walk_[list_.slot];
  const int order = words ? bytes.compare(previous_word_)
                          : (number > previous_number_) - (number < previous_number_);
  if (walk_.index(list_) > 0 && (order < 0 || (order == 0 && list_.increasing))) {
    return Violation{
        line,
        absl::StrCat(walk_.ItemPath(list_), " is ", words ? Quoted(bytes) : FormatNumber(number),
                     " after ", words ? Quoted(previous_word_) : FormatNumber(previous_number_),
                     ", but items must ", list_.increasing ? "increase" : "not decrease")};
  }
  previous_number_ = number;
  if (words) previous_word_ = std::string(bytes);
  return std::nullopt;
}

std::optional<Violation> ListRules::Finish(int64_t line) {
  if (!list_.tree) return std::nullopt;
  const TreeRule& tree = *list_.tree;
  const size_t nodes = edges_.size() + 1;
  if (walk_.Evaluate(tree.nodes) != static_cast<Number>(nodes)) {
    return Violation{line, absl::StrCat(walk_.Path(list_), " has ", edges_.size(),
                                        " items, which cannot be a tree on ",
                                        walk_.Describe(tree.nodes), " nodes")};
  }

  // With one edge fewer than nodes, having no cycle makes it a tree.
  std::vector<size_t> leader(nodes);
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](Number end) {
    auto node = static_cast<size_t>(end - tree.first_node);
    while (leader[node] != node) node = leader[node] = leader[leader[node]];
    return node;
  };
  walk_.index(list_) = 0;
  for (const Edge& edge : edges_) {
    for (const auto& [end, field] :
         {std::pair(edge.from, tree.from), std::pair(edge.to, tree.to)}) {
      if (end < tree.first_node || end >= static_cast<Number>(tree.first_node + nodes)) {
        return Violation{edge.line, absl::StrCat(walk_.Path(*field), " is ", FormatNumber(end),
                                                 ", but the nodes are ", tree.first_node, " to ",
                                                 tree.first_node + nodes - 1)};
      }
    }
    const size_t from = find(edge.from);
    const size_t to = find(edge.to);
    if (from == to) {
      return Violation{edge.line, absl::StrCat(walk_.ItemPath(list_), " closes a cycle, but ",
                                               walk_.Path(list_), " must form a tree")};
    }
    leader[from] = to;
    ++walk_.index(list_);
  }
  return std::nullopt;
}

}  // namespace juiz::schema
