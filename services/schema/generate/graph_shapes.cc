#include "services/schema/generate/graph_shapes.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace juiz::schema {
namespace {

enum class Shape { kPath, kStar, kCaterpillar, kBroom, kBinary, kDeep, kRandom };

int64_t ParentOf(int64_t node, int64_t nodes, Shape shape, Random& random) {
  const int64_t spine = (nodes + 1) / 2;
  switch (shape) {
      // clang-format off
    case Shape::kPath:        return node - 1;
    case Shape::kStar:        return 0;
    case Shape::kCaterpillar: return node < spine ? node - 1 : random.Below(spine);
    case Shape::kBroom:       return std::min(node, spine) - 1;
    case Shape::kBinary:      return (node - 1) / 2;
    case Shape::kDeep:        return node - 1 - random.Below(std::min<int64_t>(node, 4));
    case Shape::kRandom:      break;
      // clang-format on
  }
  return random.Below(node);
}

// Counts the edges at each node, if there is a bound on that.
class Degrees {
 public:
  Degrees(const GraphRule& rule, int64_t most) : both_ends_(rule.counts_both_ends()), most_(most) {}

  bool is_bounded() const { return most_ < kAnyDegree; }

  // Counts the edge, if it fits.
  bool Add(int64_t from, int64_t to) {
    if (!is_bounded()) return true;
    if (degrees_[from] + (both_ends_ && from == to) >= most_ ||
        (both_ends_ && degrees_[to] >= most_))
      return false;
    ++degrees_[from];
    degrees_[to] += both_ends_ ? 1 : 0;
    return true;
  }

 private:
  const bool both_ends_;
  const int64_t most_;
  absl::flat_hash_map<int64_t, int64_t> degrees_;
};

// `count` edges of a tree, each from a parent to a higher child.
std::vector<Edge> MakeForest(int64_t nodes, int64_t count, Degrees& degrees, Random& random) {
  using enum Shape;
  constexpr Shape kShapes[] = {kPath,   kPath, kStar,   kCaterpillar, kBroom,
                               kBinary, kDeep, kRandom, kRandom};
  const Shape shape = kShapes[random.Below(std::ssize(kShapes))];
  nodes = std::min(nodes, 2 * count + 1);
  std::vector<Edge> edges;
  // The nodes before it have no room for a child.
  int64_t first_open = 0;
  for (int64_t node = 1; node < nodes; ++node) {
    if (random.Below(nodes - node) >= count - std::ssize(edges)) continue;
    int64_t parent = ParentOf(node, nodes, shape, random);
    if (!degrees.Add(parent, node)) {
      while (first_open < node && !degrees.Add(first_open, node)) ++first_open;
      parent = first_open;
    }
    if (parent < node) edges.emplace_back(parent, node);
  }
  return edges;
}

// Unless edges can run either way, each goes from the lower node to the higher.
void AddEdges(const GraphRule& rule, int64_t nodes, int64_t count, Degrees& degrees, Random& random,
              std::vector<Edge>& edges) {
  const bool either_way = rule.directed && !rule.acyclic;
  absl::flat_hash_set<Edge> used;
  if (rule.simple) used.insert(edges.begin(), edges.end());
  if (rule.simple && count > EdgeCounts(rule, nodes, kAnyDegree).high / 2) {
    std::vector<Edge> unused;
    for (int64_t from = 0; from < nodes; ++from) {
      for (int64_t to = either_way ? 0 : from + 1; to < nodes; ++to) {
        if (from != to && !used.contains({from, to})) unused.emplace_back(from, to);
      }
    }
    random.Shuffle(unused);
    for (const auto& [from, to] : unused) {
      if (std::ssize(edges) < count && degrees.Add(from, to)) edges.emplace_back(from, to);
    }
    return;
  }

  const bool loops = !rule.simple && !rule.acyclic && (nodes == 1 || random.OneIn(4));
  // Edges between near nodes keep paths long.
  const int64_t radius = random.OneIn(3) ? std::min(nodes, 3 + 4 * (count / nodes)) : nodes;
  // When the nodes take turns, degrees are even, and one edge for each makes a functional graph.
  const bool in_turns = random.OneIn(3);
  int64_t refusals_left = degrees.is_bounded() ? 64 * count + 1024 : INT64_MAX;
  for (int64_t turn = 0; std::ssize(edges) < count && refusals_left > 0; --refusals_left) {
    int64_t from = in_turns ? turn % nodes : random.Below(nodes);
    int64_t to = (from + random.Below(radius)) % nodes;
    if (from == to && !loops) continue;
    ++turn;
    if (either_way ? !in_turns && random.OneIn(2) : from > to) std::swap(from, to);
    if ((rule.simple && used.contains({from, to})) || !degrees.Add(from, to)) continue;
    if (rule.simple) used.insert({from, to});
    edges.emplace_back(from, to);
  }
}

// A forest, in which some of the roots have one more edge. So each edge has a node of its own.
std::vector<Edge> MakePseudoforest(const GraphRule& rule, int64_t nodes, int64_t count,
                                   Degrees& degrees, Random& random) {
  constexpr int kTries = 64;
  nodes = std::min(nodes, 2 * count + 1);
  int64_t extra = std::max<int64_t>(count - (nodes - 1), 0);
  if (!rule.connected && !random.OneIn(3))
    extra = std::max(extra, random.Below(1 + (count >> random.Below(8))));
  std::vector<Edge> edges = MakeForest(nodes, count - extra, degrees, random);
  std::vector<bool> is_child(nodes);
  for (const Edge& edge : edges) is_child[edge.second] = true;
  absl::flat_hash_set<Edge> used(edges.begin(), edges.end());
  const bool loops = !rule.simple && !rule.acyclic && (nodes == 1 || random.OneIn(8));
  // A near node is likely to be in the root's own tree, and an edge to it closes a short cycle.
  const int64_t radius = random.OneIn(2) ? std::min<int64_t>(nodes, 4) : nodes;
  for (int64_t root = 0; root < nodes && std::ssize(edges) < count; ++root) {
    for (int tries = 0; tries < kTries && !is_child[root]; ++tries) {
      const int64_t other = (root + random.Below(tries < 8 ? radius : nodes)) % nodes;
      const Edge rising(std::min(root, other), std::max(root, other));
      const Edge edge = rule.acyclic ? rising : Edge(other, root);
      if ((other == root && !loops) || (rule.simple && used.contains(rising)) ||
          !degrees.Add(edge.first, edge.second))
        continue;
      used.insert(rising);
      edges.push_back(edge);
      break;
    }
  }
  return edges;
}

}  // namespace

Range EdgeCounts(const GraphRule& rule, int64_t nodes, int64_t max_degree) {
  if (nodes < 1) return {rule.tree() ? 1 : 0, 0};
  Range counts = {rule.connected ? nodes - 1 : 0, std::numeric_limits<int64_t>::max()};
  if (rule.simple)
    counts.high = absl::int128(nodes) * (nodes - 1) / (rule.directed && !rule.acyclic ? 1 : 2);
  if (rule.forest() || (rule.acyclic && nodes == 1)) counts.high = nodes - 1;
  if (rule.pseudoforest) counts.high = std::min<absl::int128>(counts.high, nodes);
  if (max_degree < kAnyDegree) {
    const absl::int128 ends = absl::int128(nodes) * max_degree;
    const absl::int128 most = rule.counts_both_ends() ? ends / 2 : ends;
    // The last few edges of a large graph would seldom find two nodes that have room.
    counts.high =
        std::min(counts.high, most < counts.low ? most : std::max(counts.low, most - most / 8));
  }
  return counts;
}

std::vector<Edge> MakeEdges(const GraphRule& rule, int64_t nodes, int64_t count, int64_t max_degree,
                            Random& random) {
  if (count == 0) return {};
  Degrees degrees(rule, max_degree);
  std::vector<Edge> edges;
  if (rule.pseudoforest && !rule.forest()) {
    edges = MakePseudoforest(rule, nodes, count, degrees, random);
  } else if (rule.connected || rule.forest() || random.OneIn(2)) {
    edges = MakeForest(nodes, std::min(count, nodes - 1), degrees, random);
  }
  if (std::ssize(edges) < count && !rule.forest() && !rule.pseudoforest)
    AddEdges(rule, nodes, count, degrees, random, edges);

  if (random.OneIn(3)) return edges;
  if (nodes <= 16 * count && !random.OneIn(3)) {
    std::vector<int64_t> labels(nodes);
    std::iota(labels.begin(), labels.end(), 0);
    random.Shuffle(labels);
    for (auto& [from, to] : edges) std::tie(from, to) = Edge(labels[from], labels[to]);
  }
  // Turning only some edges of a directed graph could make a cycle, or repeat an edge.
  const bool turn_some = !rule.directed && random.OneIn(2);
  const bool turn_all = random.OneIn(2) && !(rule.directed && degrees.is_bounded());
  for (auto& [from, to] : edges) {
    if (turn_some ? random.OneIn(2) : turn_all) std::swap(from, to);
  }
  if (random.OneIn(2)) {
    random.Shuffle(edges);
  } else if (random.OneIn(2)) {
    std::ranges::reverse(edges);
  }
  return edges;
}

std::vector<int64_t> MakeParents(const GraphRule& rule, int64_t nodes, int64_t max_degree,
                                 bool lists_root, Random& random) {
  std::vector<int64_t> labels(nodes);
  std::iota(labels.begin(), labels.end(), 0);
  if (!rule.parents_first && !random.OneIn(3)) {
    random.Shuffle(labels);
    if (!lists_root) std::iter_swap(labels.begin(), std::ranges::find(labels, 0));
  }
  Degrees degrees(rule, max_degree);
  std::vector<int64_t> parents(nodes, rule.first_node - 1);
  for (const auto& [parent, child] : MakeForest(nodes, nodes - 1, degrees, random))
    parents[labels[child]] = rule.first_node + labels[parent];
  if (!lists_root) parents.erase(parents.begin());
  return parents;
}

}  // namespace juiz::schema
