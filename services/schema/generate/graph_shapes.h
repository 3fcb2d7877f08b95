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

// How many edges such a graph can have.
Range EdgeCounts(const GraphRule& rule, int64_t nodes);

// `count` is one of those.
std::vector<Edge> MakeEdges(const GraphRule& rule, int64_t nodes, int64_t count, Random& random);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_GRAPH_SHAPES_H_
