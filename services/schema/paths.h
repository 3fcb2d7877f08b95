// Which nodes of a graph can be reached from which.

#ifndef JUIZ_SERVICES_SCHEMA_PATHS_H_
#define JUIZ_SERVICES_SCHEMA_PATHS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/numeric/int128.h"

namespace juiz::schema {

// Paths remembers its last search in each direction, so many questions about one node take linear
// time in all. In an undirected graph, so do any questions.
class Paths {
 public:
  using Node = absl::int128;
  enum Direction : size_t { kForwards, kBackwards };

  explicit Paths(bool directed) : directed_(directed) {}

  // Add every edge before the first question.
  void Add(Node from, Node to);

  // Those that an edge names.
  const std::vector<Node>& nodes() const { return nodes_; }

  // Each node reaches itself.
  bool Reaches(Node from, Node to);

  // The nodes that can be reached from `start`, or that can reach it. It is among them, unless no
  // edge names it. The result is valid until the next call.
  const std::vector<Node>& Reachable(Node start, Direction direction);

  // If some node reaches all the others, this is one. There must be an edge.
  Node Root(Direction direction);

  // The nodes and edges that searches have gone through since this was last called.
  int64_t TakeSteps() { return std::exchange(steps_, 0); }

 private:
  struct Search {
    std::optional<size_t> start;
    // By a node, the position in `parts` of the part that has it, or -1.
    std::vector<int64_t> part_of;
    std::vector<std::vector<Node>> parts;
  };

  size_t IndexOf(Node node);
  // Adds a part with all that `start` leads to, apart from the nodes that already have one.
  void Explore(size_t start, Direction direction, Search& search);
  Search ExploreAll(Direction direction);
  const Search& SearchFrom(size_t start, Direction direction);

  bool directed_;
  absl::flat_hash_map<Node, size_t> indices_;
  std::vector<Node> nodes_;
  // By a direction.
  std::array<std::vector<std::vector<size_t>>, 2> neighbors_;
  std::array<Search, 2> searches_;
  int64_t steps_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_PATHS_H_
