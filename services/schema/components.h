// The connected components of a graph, as its edges are added.

#ifndef JUIZ_SERVICES_SCHEMA_COMPONENTS_H_
#define JUIZ_SERVICES_SCHEMA_COMPONENTS_H_

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace juiz::schema {

class Components {
 public:
  explicit Components(size_t nodes) : leaders_(nodes) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  // The lowest node of the component.
  size_t Leader(size_t node) {
    while (leaders_[node] != node) node = leaders_[node] = leaders_[leaders_[node]];
    return node;
  }

  // False if they were joined already.
  bool Join(size_t a, size_t b) {
    a = Leader(a);
    b = Leader(b);
    leaders_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<size_t> leaders_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPONENTS_H_
