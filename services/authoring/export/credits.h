// Whose problem it is, and how it may be used.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_CREDITS_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_CREDITS_H_

#include <yaml-cpp/yaml.h>

#include <string>

namespace juiz::exporting {

// Finds the credits, the source, the license and the like in a problem.yaml of any version, and
// gives them as lines for one of version 2023-07-draft or later.
std::string CreditsIn(const YAML::Node& yaml);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_CREDITS_H_
