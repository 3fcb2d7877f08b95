#include "services/testset/package_marks.h"

#include <algorithm>
#include <utility>

#include "services/base/text.h"

namespace juiz {
namespace {

// Of several, the first decides.
constexpr std::pair<const char*, PackageFormat> kMarks[] = {
    {"data/secret/", PackageFormat::kIcpc}, {"problem.xml", PackageFormat::kPolygon},
    {"problem.yaml", PackageFormat::kIcpc}, {"task.yaml", PackageFormat::kCms},
    {"gen/GEN", PackageFormat::kCms},       {"description/problem.info", PackageFormat::kBoca},
    {"init.yml", PackageFormat::kDmoj},
};

}  // namespace

std::vector<MarkedFolder> FindPackages(
    absl::FunctionRef<bool(const std::string&)> has,
    absl::FunctionRef<std::vector<std::string>(const std::string&)> entries_of) {
  std::vector<MarkedFolder> found;
  std::vector<std::string> folders = {""};
  while (!folders.empty()) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    const auto* const mark =
        std::ranges::find_if(kMarks, [&](const auto& any) { return has(folder + any.first); });
    if (mark != std::end(kMarks)) {
      found.push_back({folder, mark->second});
      continue;
    }
    for (std::string& entry : entries_of(folder)) {
      if (entry.back() == '/') folders.push_back(std::move(entry));
    }
  }
  std::ranges::sort(found, NaturalLess, &MarkedFolder::folder);
  return found;
}

PathIndex::PathIndex(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    for (size_t start = 0; start < file.size();) {
      const size_t end = std::min(file.find('/', start), file.size() - 1) + 1;
      folders_[file.substr(0, start)].insert(file.substr(0, end));
      start = end;
    }
  }
}

bool PathIndex::Has(const std::string& path) const {
  const auto folder = folders_.find(path.substr(0, path.rfind('/') + 1));
  return folder != folders_.end() && (path.ends_with('/') || folder->second.contains(path));
}

std::vector<std::string> PathIndex::EntriesOf(const std::string& folder) const {
  const auto found = folders_.find(folder);
  if (found == folders_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

}  // namespace juiz
