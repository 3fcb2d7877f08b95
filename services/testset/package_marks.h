#ifndef JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_
#define JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_

#include <utility>

namespace juiz {

enum class PackageFormat { kBare, kIcpc, kPolygon, kCms, kBoca };

// The files and folders that mark a problem's own folder. Of several, the first decides.
inline constexpr std::pair<const char*, PackageFormat> kPackageMarks[] = {
    {"data/secret/", PackageFormat::kIcpc}, {"problem.xml", PackageFormat::kPolygon},
    {"problem.yaml", PackageFormat::kIcpc}, {"task.yaml", PackageFormat::kCms},
    {"gen/GEN", PackageFormat::kCms},       {"description/problem.info", PackageFormat::kBoca},
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_TESTSET_PACKAGE_MARKS_H_
