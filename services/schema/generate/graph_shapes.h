// Trees and graphs of the shapes that break solutions, in linear time.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_GRAPH_SHAPES_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_GRAPH_SHAPES_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "services/schema/generate/random.h"
#include "services/schema/outline.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// Between nodes that are numbered from 0.
using Edge = std::pair<int64_t, int64_t>;

// As a `max_degree`, it is no bound.
inline constexpr int64_t kAnyDegree = int64_t{1} << 40;

// How many edges such a graph can have.
Range EdgeCounts(const GraphRule& rule, int64_t nodes, int64_t max_degree);

// `count` is one of those. If the degrees leave little choice, it may make fewer.
std::vector<Edge> MakeEdges(const GraphRule& rule, int64_t nodes, int64_t count, int64_t max_degree,
                            Random& random);

// The items of a list of parents, with the rule's numbers for the nodes.
std::vector<int64_t> MakeParents(const GraphRule& rule, int64_t nodes, int64_t max_degree,
                                 bool lists_root, Random& random);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_GRAPH_SHAPES_H_
