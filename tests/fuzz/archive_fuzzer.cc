// The bytes are an archive. Mutation seldom keeps a checksum right, so bytes that start with a line
// break are instead a listing for PackListing.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/testset/file_tree.h"
#include "services/testset/testset.h"
#include "services/testset/unread_links.h"
#include "tests/fuzz/listing.h"
#include "tests/fuzz/oracles.h"
#include "tests/support/support.h"

namespace juiz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using schema::Require;
  constexpr TreeOptions kOptions = {
      .max_bytes = 64 * kKiB, .max_files = 64, .list_bad_links = true};
  const absl::string_view bytes = schema::AsBytes(data, size);
  const Fd file = Must(MakeSealedFile(absl::StartsWith(bytes, "\n") ? PackListing(bytes, "pax", "")
                                                                    : std::string(bytes)));
  const absl::StatusOr<FileTree> tree =
      FileTree::OpenArchive(absl::StrCat("/proc/self/fd/", file.get()), kOptions);
  if (!tree.ok()) return 0;
  Require(std::ssize(tree->files()) <= kOptions.max_files, "the files are within the limit");
  for (const std::string& path : tree->files()) {
    const std::string steps = absl::StrCat("/", path, "/");
    Require(!absl::StrContains(steps, "/../") && !absl::StrContains(steps, "//"),
            "a path stays in the tree");
    Require(std::ssize(Must(ReadFile(tree->DiskPath(path)))) <= kOptions.max_bytes,
            "a file is within the limit");
  }
  PassOverUnreadLinks(*tree).IgnoreError();
  for (const TestFiles& test : PairTests(tree->files()).tests) {
    Require(test.input.ends_with(test.name), "a test is named after its input");
    Require(test.answer != test.input, "an input is not its own answer");
  }
  return 0;
}

}  // namespace juiz
