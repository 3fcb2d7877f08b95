// Telling which folders hold problem packages.

#ifndef JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_
#define JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"

namespace juiz {

enum class PackageFormat { kBare, kIcpc, kPolygon, kCms, kBoca, kDmoj };

struct MarkedFolder {
  std::string folder;
  PackageFormat format;
};

// The outermost folders that bear a format's mark, in natural order. A folder's path ends in a
// slash, and the top's is empty. `has` says whether a file or a folder exists. `entries_of` gives
// the paths directly in a folder, and is asked once for each folder that is in no package.
std::vector<MarkedFolder> FindPackages(
    absl::FunctionRef<bool(const std::string&)> has,
    absl::FunctionRef<std::vector<std::string>(const std::string&)> entries_of);

// A PathIndex answers the two questions of FindPackages for a list of files.
class PathIndex {
 public:
  explicit PathIndex(const std::vector<std::string>& files);

  bool Has(const std::string& path) const;
  std::vector<std::string> EntriesOf(const std::string& folder) const;

 private:
  std::map<std::string, std::set<std::string>> folders_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_
