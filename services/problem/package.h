#ifndef JUIZ_SERVICES_PROBLEM_PACKAGE_H_
#define JUIZ_SERVICES_PROBLEM_PACKAGE_H_

#include <map>
#include <string>

#include "services/blob/content.h"

namespace juiz {

struct PackageFile {
  Content content;
  // Equal for equal bytes. Empty if it is not known.
  std::string digest;
  bool executable = false;
};

// A package's files by relative path, wherever they are kept. A link shows as what it leads to.
using Package = std::map<std::string, PackageFile>;

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_PACKAGE_H_
