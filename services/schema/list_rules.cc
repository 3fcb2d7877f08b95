#include "services/schema/list_rules.h"

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/schema/components.h"
#include "services/schema/value.h"

namespace juiz::schema {

std::optional<Violation> ListRules::Add(absl::string_view bytes, int64_t line) {
  if (list_.distinct) {
    const auto [first, added] = first_index_.try_emplace(bytes, cursor_.index(list_));
    if (!added) {
      return Violation{line, absl::StrCat(cursor_.ItemPath(list_), " repeats ", cursor_.Path(list_),
                                          "[", first->second, "], but items must be distinct")};
    }
  }
  if (std::optional<Violation> violation = CheckDistinctFields(line)) return violation;
  if (list_.graph) AddEdges(line);
  return list_.ordered ? CheckOrder(bytes, line) : std::nullopt;
}

void ListRules::AddEdges(int64_t line) {
  const GraphRule& graph = *list_.graph;
  const int64_t item = cursor_.index(list_);
  if (graph.form == GraphRule::Form::kEdges) {
    edges_.push_back({cursor_[graph.from->slot], cursor_[graph.to->slot], line, item});
    return;
  }
  const Number node = graph.first_node + item;
  std::vector<Value>& others = cursor_.kept().Of(*graph.to).parts();
  if (graph.form == GraphRule::Form::kParents) {
    edges_.push_back({NumberOf(list_, others.back()), node, line, item});
    return;
  }
  for (const Value& other : others)
    edges_.push_back({node, NumberOf(*graph.to, other), line, item});
}

std::optional<Violation> ListRules::CheckOrder(absl::string_view bytes, int64_t line) {
  const bool words = list_.kind == Field::Kind::kWord;
  const int64_t index = cursor_.index(list_);
  const Number number = words || list_.record ? 0 : cursor_[list_.slot];
  int order = words ? bytes.compare(previous_word_)
                    : (number > previous_number_) - (number < previous_number_);
  if (list_.record && index > 0) {
    std::vector<Value>& items = cursor_.kept().Of(list_).parts();
    order = Compare(list_, items[index], items[index - 1]);
  }
  if (index > 0 && (order == 0 ? list_.strictly : (order > 0) == list_.descending)) {
    const char* const rule = list_.strictly     ? (list_.descending ? "decrease" : "increase")
                             : list_.descending ? "not increase"
                                                : "not decrease";
    std::string message = cursor_.ItemPath(list_);
    if (list_.record) {
      absl::StrAppend(&message, " is out of order");
    } else {
      absl::StrAppend(&message, " is ", words ? Quoted(bytes) : FormatNumber(number), " after ",
                      words ? Quoted(previous_word_) : FormatNumber(previous_number_));
    }
    absl::StrAppend(&message, ", but items must ", rule);
    for (const Field* key : list_.order_by)
      absl::StrAppend(&message, key == list_.order_by[0] ? " by " : ", ", key->name);
    return Violation{line, std::move(message)};
  }
  previous_number_ = number;
  if (words) previous_word_ = std::string(bytes);
  return std::nullopt;
}

std::optional<Violation> ListRules::CheckDistinctFields(int64_t line) {
  for (const Field* field : list_.distinct_fields) {
    const Number value = cursor_[field->slot];
    const absl::int128 key =
        value < 0 ? absl::int128(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
    if (first_use_.empty()) first_use_.reserve(28);
    const auto [first, added] = first_use_.try_emplace(key, cursor_.index(list_), field);
    if (added) continue;
    return Violation{line,
                     absl::StrCat(cursor_.Path(*field), " is ", FormatNumber(value), ", as is ",
                                  cursor_.Path(list_), "[", first->second.first, "].",
                                  first->second.second->name, ", but they must be distinct")};
  }
  return std::nullopt;
}

std::optional<Violation> ListRules::Finish(int64_t line) {
  if (!list_.graph) return std::nullopt;
  const GraphRule& graph = *list_.graph;
  const Number nodes = cursor_.Evaluate(graph.nodes);
  if (graph.form != GraphRule::Form::kEdges) {
    std::optional<Violation> violation = graph.form == GraphRule::Form::kParents
                                             ? ResolveParents(nodes)
                                             : ResolveNeighbors(nodes, line);
    if (violation) return violation;
  }
  const auto spanned = static_cast<Number>(edges_.size() + 1);
  if (graph.tree() ? nodes != spanned : graph.connected && !(nodes <= spanned)) {
    return Violation{line,
                     absl::StrCat(cursor_.Path(list_), " has ", edges_.size(),
                                  graph.form == GraphRule::Form::kEdges ? " items" : " edges",
                                  ", which cannot ", graph.tree() ? "be a tree on " : "connect ",
                                  cursor_.Describe(graph.nodes), " nodes")};
  }

  // Where nodes far outnumber edges, only those that an edge names are given a number.
  const bool sparse = nodes > 2 * spanned;
  absl::flat_hash_map<absl::int128, size_t> numbers;
  const auto number = [&](Number end) {
    return sparse ? numbers.try_emplace(absl::int128(end), numbers.size()).first->second
                  : static_cast<size_t>(end - graph.first_node);
  };
  std::vector<Ends> ends;
  ends.reserve(edges_.size());
  for (const Edge& edge : edges_) {
    for (const auto& [end, field] :
         {std::pair(edge.from, graph.from), std::pair(edge.to, graph.to)}) {
      if (end >= graph.first_node && end <= graph.first_node + nodes - 1) continue;
      cursor_.index(list_) = edge.item;
      const std::string subject = graph.form == GraphRule::Form::kEdges
                                      ? cursor_.Path(*field) + " is "
                                      : cursor_.ItemPath(list_) + " names ";
      return Violation{edge.line, absl::StrCat(subject, FormatNumber(end), ", but the nodes are ",
                                               graph.first_node, " to ",
                                               FormatNumber(graph.first_node + nodes - 1))};
    }
    ends.push_back({number(edge.from), number(edge.to)});
  }
  if (ends.empty()) return std::nullopt;
  const size_t count = sparse ? numbers.size() : static_cast<size_t>(nodes);
  std::optional<Violation> violation;
  if (graph.simple) violation = CheckSimple(ends);
  if (!violation && graph.max_degree) violation = CheckDegrees(ends, count);
  if (!violation && (graph.connected || graph.forest()))
    violation = CheckComponents(ends, count, line);
  if (!violation && graph.pseudoforest) violation = CheckOneCycleEach(ends, count);
  if (!violation && graph.acyclic && graph.directed)
    violation = CheckNoDirectedCycle(ends, count, line);
  return violation;
}

std::optional<Violation> ListRules::ResolveParents(Number nodes) {
  const GraphRule& graph = *list_.graph;
  const bool lists_root = nodes == edges_.size();
  if (lists_root)
    std::erase_if(edges_, [&](const Edge& edge) { return edge.from == graph.first_node - 1; });
  for (size_t i = 0; i < edges_.size(); ++i) {
    edges_[i].to += lists_root ? 0 : 1;
    if (graph.parents_first && edges_[i].from >= edges_[i].to)
      return AtEdge(i, "is not lower than its child, " + FormatNumber(edges_[i].to));
  }
  return std::nullopt;
}

std::optional<Violation> ListRules::ResolveNeighbors(Number nodes, int64_t line) {
  if (const int64_t items = cursor_.index(list_); nodes != items) {
    return Violation{line, absl::StrCat(cursor_.Path(list_), " has ", items, " items, not ",
                                        cursor_.Describe(list_.graph->nodes))};
  }
  if (list_.graph->directed) return std::nullopt;
  // How many more times the lower node lists the higher than the other way round.
  absl::flat_hash_map<std::pair<absl::int128, absl::int128>, int64_t> excess;
  const auto excess_of = [&](const Edge& edge) -> int64_t& {
    return excess[{absl::int128(std::min(edge.from, edge.to)),
                   absl::int128(std::max(edge.from, edge.to))}];
  };
  const auto sign = [](const Edge& edge) { return (edge.from < edge.to) - (edge.from > edge.to); };
  for (const Edge& edge : edges_) excess_of(edge) += sign(edge);
  for (size_t i = 0; i < edges_.size(); ++i) {
    if (excess_of(edges_[i]) * sign(edges_[i]) > 0)
      return AtEdge(i,
                    absl::StrCat("names ", FormatNumber(edges_[i].to), ", which does not name it"));
  }
  std::erase_if(edges_, [](const Edge& edge) { return edge.from > edge.to; });
  return std::nullopt;
}

std::optional<Violation> ListRules::CheckDegrees(const std::vector<Ends>& ends, size_t nodes) {
  const GraphRule& graph = *list_.graph;
  const Number most = cursor_.Evaluate(*graph.max_degree);
  std::vector<int64_t> degrees(nodes);
  for (size_t i = 0; i < ends.size(); ++i) {
    const auto [from, to] = ends[i];
    ++degrees[from];
    degrees[to] += graph.counts_both_ends() ? 1 : 0;
    if (degrees[from] <= most && degrees[to] <= most) continue;
    return AtEdge(i,
                  absl::StrCat("gives node ",
                               FormatNumber(degrees[from] > most ? edges_[i].from : edges_[i].to),
                               " a degree over ", cursor_.Describe(*graph.max_degree)));
  }
  return std::nullopt;
}

std::optional<Violation> ListRules::CheckSimple(const std::vector<Ends>& ends) {
  absl::flat_hash_map<Ends, size_t> first_edge;
  for (size_t i = 0; i < ends.size(); ++i) {
    auto [from, to] = ends[i];
    if (from == to) return AtEdge(i, "joins a node to itself");
    if (!list_.graph->directed && from > to) std::swap(from, to);
    const auto [first, added] = first_edge.try_emplace({from, to}, i);
    if (!added) {
      return AtEdge(i, absl::StrCat("joins the same nodes as ", cursor_.Path(list_), "[",
                                    edges_[first->second].item, "]"));
    }
  }
  return std::nullopt;
}

std::optional<Violation> ListRules::CheckComponents(const std::vector<Ends>& ends, size_t nodes,
                                                    int64_t line) {
  const GraphRule& graph = *list_.graph;
  Components components(nodes);
  for (size_t i = 0; i < ends.size(); ++i) {
    if (components.Join(ends[i].first, ends[i].second) || !graph.forest()) continue;
    return AtEdge(i, absl::StrCat("closes a cycle, but ", cursor_.Path(list_), " must form a ",
                                  graph.connected ? "tree" : "forest"));
  }
  for (size_t node = 1; graph.connected && node < nodes; ++node) {
    if (components.Leader(node) == 0) continue;
    return Violation{line, absl::StrCat(cursor_.Path(list_), " do not connect node ",
                                        graph.first_node + node, " to node ", graph.first_node)};
  }
  return std::nullopt;
}

std::optional<Violation> ListRules::CheckOneCycleEach(const std::vector<Ends>& ends, size_t nodes) {
  Components components(nodes);
  // By the leader of a component.
  std::vector<int> cycles(nodes);
  for (size_t i = 0; i < ends.size(); ++i) {
    const size_t ours = components.Leader(ends[i].first);
    const size_t theirs = components.Leader(ends[i].second);
    const int total = cycles[ours] + (components.Join(ours, theirs) ? cycles[theirs] : 1);
    if (total > 1) return AtEdge(i, "gives a connected part more edges than nodes");
    cycles[components.Leader(ours)] = total;
  }
  return std::nullopt;
}

// Takes away nodes that no edge enters, with their edges. What cannot be taken holds a cycle.
std::optional<Violation> ListRules::CheckNoDirectedCycle(const std::vector<Ends>& ends,
                                                         size_t nodes, int64_t line) {
  std::vector<std::vector<size_t>> successors(nodes);
  std::vector<size_t> entering(nodes);
  for (const auto& [from, to] : ends) {
    successors[from].push_back(to);
    ++entering[to];
  }
  std::vector<size_t> taken;
  for (size_t node = 0; node < nodes; ++node) {
    if (entering[node] == 0) taken.push_back(node);
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    for (const size_t next : successors[taken[i]]) {
      if (--entering[next] == 0) taken.push_back(next);
    }
  }
  if (taken.size() == nodes) return std::nullopt;
  return Violation{line, cursor_.Path(list_) + " form a cycle, but must not"};
}

Violation ListRules::AtEdge(size_t index, absl::string_view fault) {
  cursor_.index(list_) = edges_[index].item;
  return {edges_[index].line, absl::StrCat(cursor_.ItemPath(list_), " ", fault)};
}

}  // namespace juiz::schema
