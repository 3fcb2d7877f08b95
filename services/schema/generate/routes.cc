#include "services/schema/generate/routes.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/schema/paths.h"

namespace juiz::schema {
namespace {

Paths PathsAlong(const std::vector<Edge>& edges, bool directed) {
  Paths paths(directed);
  for (const auto& [from, to] : edges) paths.Add(from, to);
  return paths;
}

int64_t Exchanged(int64_t node, int64_t a, int64_t b) {
  return node == a ? b : node == b ? a : node;
}

void ExchangeNodes(int64_t a, int64_t b, std::vector<Edge>& edges) {
  for (Edge& edge : edges) edge = {Exchanged(edge.first, a, b), Exchanged(edge.second, a, b)};
}

// Half of the time it is the last, which a search finds farthest away.
Paths::Node PickNode(const std::vector<Paths::Node>& nodes, Random& random) {
  return random.OneIn(2) ? nodes.back() : nodes[random.Below(std::ssize(nodes))];
}

void LayPath(int64_t from, int64_t to, bool directed, std::vector<Edge>& edges, Random& random) {
  Paths paths = PathsAlong(edges, directed);
  if (paths.Reaches(from, to)) return;
  auto start = static_cast<int64_t>(paths.Root(Paths::kForwards));
  if (std::ssize(paths.Reachable(start, Paths::kForwards)) <= std::ssize(edges) / 4)
    start = edges[random.Below(std::ssize(edges))].first;
  const auto end = static_cast<int64_t>(PickNode(paths.Reachable(start, Paths::kForwards), random));
  ExchangeNodes(start, from, edges);
  if (end != start) ExchangeNodes(Exchanged(end, start, from), to, edges);
}

// The tree that a connected graph is built around leads either from its root or to it.
void LayRoot(int64_t root, Paths::Direction direction, int64_t nodes, std::vector<Edge>& edges) {
  for (int turns = 0; turns < 2; ++turns) {
    Paths paths = PathsAlong(edges, /*directed=*/true);
    const Paths::Node found = paths.Root(direction);
    if (std::ssize(paths.Reachable(found, direction)) == nodes)
      return ExchangeNodes(static_cast<int64_t>(found), root, edges);
    for (auto& [from, to] : edges) std::swap(from, to);
  }
}

// The nodes that the edges name, each before all that it leads to. There must be no cycle.
std::vector<int64_t> TopologicalOrder(const std::vector<Edge>& edges) {
  absl::flat_hash_map<int64_t, std::vector<int64_t>> heads;
  absl::flat_hash_map<int64_t, int64_t> entering;
  for (const auto& [from, to] : edges) {
    heads[from].push_back(to);
    ++entering[to];
  }
  std::vector<int64_t> order;
  for (const Edge& edge : edges) {
    if (entering.try_emplace(edge.first, 0).second) order.push_back(edge.first);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const int64_t head : heads[order[i]]) {
      if (--entering[head] == 0) order.push_back(head);
    }
  }
  return order;
}

// Numbers the nodes so that every edge leads to a higher one, and a path from the first to the
// last.
void NumberInOrder(int64_t nodes, std::vector<Edge>& edges) {
  std::vector<int64_t> order = TopologicalOrder(edges);
  Paths paths = PathsAlong(edges, /*directed=*/true);
  const std::vector<Paths::Node>& reached = paths.Reachable(order.front(), Paths::kForwards);
  const absl::flat_hash_set<Paths::Node> below(reached.begin(), reached.end());
  // No edge leaves the last of those, so it may go to the end.
  const auto last = std::find_if(order.rbegin(), order.rend(),
                                 [&](int64_t node) { return below.contains(node); });
  std::rotate(order.rbegin(), last, last + 1);
  std::vector<int64_t> numbers = order;
  std::ranges::sort(numbers);
  numbers.front() = 0;
  numbers.back() = nodes - 1;
  absl::flat_hash_map<int64_t, int64_t> number_of;
  for (size_t i = 0; i < order.size(); ++i) number_of[order[i]] = numbers[i];
  for (Edge& edge : edges) edge = {number_of[edge.first], number_of[edge.second]};
}

}  // namespace

void LayRoutes(const Outline& outline, const Cursor& cursor, const Field& list, int64_t nodes,
               std::vector<Edge>& edges, Random& random) {
  // From 0, or -1 if it is not known yet or is no node.
  const auto node_of = [&](const std::optional<Expression>& end) -> int64_t {
    if (!end || !outline.Settled(*end, outline[list].begin)) return -1;
    const Number node = cursor.Evaluate(*end) - list.graph->first_node;
    return node >= 0 && node < nodes ? static_cast<int64_t>(node) : -1;
  };
  for (const Route& route : outline.routes()) {
    if (route.list != &list || edges.empty()) continue;
    const int64_t from = node_of(route.from);
    const int64_t to = node_of(route.to);
    const auto lay = [&] {
      if (from >= 0 && to >= 0) LayPath(from, to, list.graph->directed, edges, random);
      if (!list.graph->directed) return;
      if (from >= 0 && !route.to) LayRoot(from, Paths::kForwards, nodes, edges);
      if (to >= 0 && !route.from) LayRoot(to, Paths::kBackwards, nodes, edges);
    };
    lay();
    // Such a graph often has the rule from < to, which would turn edges of the path around.
    if (list.graph->directed && list.graph->acyclic && random.OneIn(2)) {
      NumberInOrder(nodes, edges);
      lay();
    }
  }
}

std::optional<absl::int128> DrawRouteEnd(const Outline& outline, Cursor& cursor, int slot,
                                         Random& random) {
  const auto is_it = [&](const Expression& end) {
    return end.nodes().size() == 1 && end.Reads(slot);
  };
  for (const Route& route : outline.routes()) {
    if (!route.from || !route.to || is_it(*route.from) == is_it(*route.to) ||
        outline[slot].moment < outline[*route.list].end)
      continue;
    const Expression& other = is_it(*route.from) ? *route.to : *route.from;
    const auto away = is_it(*route.from) ? Paths::kForwards : Paths::kBackwards;
    const auto back = is_it(*route.from) ? Paths::kBackwards : Paths::kForwards;
    KeptValues& kept = cursor.kept();
    Paths& paths = kept.PathsIn(*route.list, route.key);
    if (kept.steps_left <= 0 || paths.nodes().empty()) return std::nullopt;
    if (!outline.Settled(other, outline[slot].moment)) {
      // The first end to be drawn should leave the other a wide choice.
      const Paths::Node any = PickNode(paths.nodes(), random);
      const Paths::Node far = PickNode(paths.Reachable(any, back), random);
      const Paths::Node drawn = paths.Reachable(far, away).size() > 1 ? far : any;
      kept.steps_left -= paths.TakeSteps();
      return drawn;
    }
    const Number known = cursor.Evaluate(other);
    if (!(std::abs(known) < 0x1p64L)) return std::nullopt;
    const std::vector<Paths::Node>& choices = paths.Reachable(absl::int128(known), back);
    kept.steps_left -= paths.TakeSteps();
    return choices.empty() ? absl::int128(known) : PickNode(choices, random);
  }
  return std::nullopt;
}

}  // namespace juiz::schema
