#include "services/problem/plugin_package.h"

#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/problem/formats/icpc/parts.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/file_tree.h"

namespace juiz {
namespace {

// A copy, since the file may be overwritten in place while a stream still needs it. A large one is
// kept outside the server's own memory.
absl::StatusOr<Content> Hold(const std::filesystem::path& path) {
  JUIZ_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  if (std::ssize(bytes) <= 256 * kKiB) return Content(std::move(bytes));
  JUIZ_ASSIGN_OR_RETURN(Fd copy, MakeSealedFile(bytes));
  return Content::OfFile(std::move(copy), std::ssize(bytes));
}

}  // namespace

absl::StatusOr<Package> ReadPluginFiles(const std::filesystem::path& folder) {
  JUIZ_ASSIGN_OR_RETURN(const FileTree tree,
                        FileTree::Open(folder, {.follow_outside_links = true}));
  Package package;
  for (const std::string& file : tree.files()) {
    if (ExtensionOf(file) == ".so") continue;
    JUIZ_ASSIGN_OR_RETURN(package[file].content, Hold(tree.DiskPath(file)));
    package[file].executable = tree.executable(file);
  }
  return package;
}

absl::StatusOr<Problem> ReadPluginPackage(const std::filesystem::path& folder,
                                          const LanguageRegistry& languages) {
  JUIZ_ASSIGN_OR_RETURN(Package package, ReadPluginFiles(folder));
  JUIZ_ASSIGN_OR_RETURN(JuizSettings juiz, ReadJuizSettings(package));
  if (juiz.plugin.empty()) return Refuse("juiz.yaml: plugin is missing; name the shared library");
  if (juiz.schema.empty()) return Refuse("juiz.yaml: schema is missing; name the service");
  JUIZ_RETURN_IF_ERROR(NeedFile(package, "problem.yaml").status());
  // It is also what a plugin's problem gets by default.
  juiz.compares_lines = true;
  Problem problem{.id = folder.filename(),
                  .title = folder.filename(),
                  .plugin = {(folder / juiz.plugin).lexically_normal(), juiz.schema}};
  JUIZ_RETURN_IF_ERROR(ReadWithin({}, package, [&] {
    return ImportIcpcWith(std::move(package), languages, std::move(juiz), problem);
  }));
  if (!problem.has_plain_outputs()) {
    return Refuse("problem.yaml: a plugin's problem can be neither interactive nor multi-pass");
  }
  return problem;
}

}  // namespace juiz
