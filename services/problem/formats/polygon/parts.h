// What the two parts of the Polygon importer share.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_

#include <pugixml.hpp>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

// Gives the index, among the problem's generators, of the one with this name.
using GeneratorFinder = absl::FunctionRef<absl::StatusOr<size_t>(const std::string& name)>;

// Reads the tests and groups of a <testset>, and lists the inputs that must be generated.
absl::Status ReadPolygonTests(const Package& package, pugi::xml_node testset,
                              GeneratorFinder find_generator, Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_POLYGON_PARTS_H_
