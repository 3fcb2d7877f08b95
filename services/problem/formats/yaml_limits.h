// The limits on the text of a YAML file. docs/import.md lists them.

#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_YAML_LIMITS_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_YAML_LIMITS_H_

#include <string>

namespace juiz {

// Throws a YAML::Exception unless yaml-cpp can load all of `text` in bounded time and memory.
void CheckYamlLimits(const std::string& text);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_YAML_LIMITS_H_
