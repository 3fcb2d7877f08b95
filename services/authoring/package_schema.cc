#include "services/authoring/package_schema.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/schema/compile/proto_source.h"

namespace juiz {

absl::StatusOr<std::shared_ptr<const schema::Schema>> ReadPackageSchema(const Package& package) {
  // An archive may hold the package in a folder.
  std::string root = package.empty() ? "" : package.begin()->first;
  while (!root.empty() && !(root.ends_with('/') && package.rbegin()->first.starts_with(root)))
    root.pop_back();
  // By whether it has another name or place, and then by its depth.
  std::vector<std::pair<std::pair<bool, int64_t>, std::string>> found;
  JUIZ_RETURN_IF_ERROR(ReadWithin({}, package, [&] {
    for (const auto& [path, file] : package) {
      if (ExtensionOf(path) != ".proto") continue;
      const bool other_name = path != root + "schema.proto";
      if (other_name &&
          !absl::StrContains(ReadText(package, path).value_or(""), "juiz/v1/options.proto")) {
        continue;
      }
      found.push_back({{other_name, std::ranges::count(path, '/')}, path});
    }
    return absl::OkStatus();
  }));
  if (found.empty()) return nullptr;
  std::ranges::sort(found);
  const std::string& path = found[0].second;
  if (found.size() > 1 && found[1].first == found[0].first) {
    return Refuse("a package has one schema, but there are ", Quoted(path, 200), " and ",
                  Quoted(found[1].second, 200));
  }
  if (const absl::Status is_text = CheckIsText(package.at(path).content); !is_text.ok()) {
    return Refuse(Printable(path), " ", is_text.message());
  }
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, path));
  return schema::CompileProto(Printable(path.substr(root.size())), text);
}

}  // namespace juiz
