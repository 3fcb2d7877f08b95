// Meets the conditions that one node of a graph reaches another.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_ROUTES_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_ROUTES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "services/schema/generate/graph_shapes.h"

namespace juiz::schema {

// For the routes whose ends come before the list, it gives those numbers to nodes that a path
// joins. The graph keeps its shape.
void LayRoutes(const Outline& outline, const Cursor& cursor, const Field& list, int64_t nodes,
               std::vector<Edge>& edges, Random& random);

// Draws a node for the register, if that is the end of a route and comes after the list.
std::optional<absl::int128> DrawRouteEnd(const Outline& outline, Cursor& cursor, int slot,
                                         Random& random);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_ROUTES_H_
