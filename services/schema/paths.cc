#include "services/schema/paths.h"

namespace juiz::schema {

size_t Paths::IndexOf(Node node) {
  const auto [found, added] = indices_.try_emplace(node, nodes_.size());
  if (added) {
    nodes_.push_back(node);
    for (auto& lists : neighbors_) lists.emplace_back();
  }
  return found->second;
}

void Paths::Add(Node from, Node to) {
  const size_t tail = IndexOf(from);
  const size_t head = IndexOf(to);
  neighbors_[kForwards][tail].push_back(head);
  neighbors_[directed_ ? kBackwards : kForwards][head].push_back(tail);
  ++steps_;
}

void Paths::Explore(size_t start, Direction direction, Search& search) {
  const int64_t number = std::ssize(search.parts);
  std::vector<Node>& part = search.parts.emplace_back();
  std::vector<size_t> queue = {start};
  search.part_of[start] = number;
  for (size_t i = 0; i < queue.size(); ++i) {
    part.push_back(nodes_[queue[i]]);
    for (const size_t next : neighbors_[directed_ ? direction : kForwards][queue[i]]) {
      ++steps_;
      if (search.part_of[next] >= 0) continue;
      search.part_of[next] = number;
      queue.push_back(next);
    }
  }
}

Paths::Search Paths::ExploreAll(Direction direction) {
  Search search{.part_of = std::vector<int64_t>(nodes_.size(), -1)};
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (search.part_of[node] < 0) Explore(node, direction, search);
  }
  return search;
}

const Paths::Search& Paths::SearchFrom(size_t start, Direction direction) {
  Search& search = searches_[directed_ ? direction : kForwards];
  if (!directed_ && search.parts.empty()) search = ExploreAll(kForwards);
  if (directed_ && search.start != start) {
    search = {.start = start, .part_of = std::vector<int64_t>(nodes_.size(), -1)};
    steps_ += std::ssize(nodes_) / 8;
    Explore(start, direction, search);
  }
  return search;
}

bool Paths::Reaches(Node from, Node to) {
  if (from == to || !indices_.contains(from) || !indices_.contains(to)) return from == to;
  const size_t first = indices_.at(from);
  const size_t last = indices_.at(to);
  // Either end may be the one that the next question has too, so a new pair searches from both.
  const bool knows_last = searches_[kBackwards].start == last;
  if (!knows_last && searches_[kForwards].start != first) SearchFrom(last, kBackwards);
  const Search& search = knows_last ? searches_[kBackwards] : SearchFrom(first, kForwards);
  return search.part_of[first] == search.part_of[last];
}

const std::vector<Paths::Node>& Paths::Reachable(Node start, Direction direction) {
  static const std::vector<Node> kNone;
  const auto found = indices_.find(start);
  if (found == indices_.end()) return kNone;
  const Search& search = SearchFrom(found->second, direction);
  return search.parts[search.part_of[found->second]];
}

// No earlier search has reached the last one's start, so no earlier start can be the root.
Paths::Node Paths::Root(Direction direction) { return ExploreAll(direction).parts.back().front(); }

}  // namespace juiz::schema
