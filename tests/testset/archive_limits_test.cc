// Small archives that unpack to far more than their entries state.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "absl/strings/str_format.h"
#include "services/testset/file_tree.h"
#include "services/testset/testset.h"
#include "tests/fuzz/listing.h"
#include "tests/support/outer_cap.h"
#include "tests/support/repeated.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using ::testing::HasSubstr;

class ArchiveLimits : public ::testing::TestWithParam<const char*> {
 protected:
  static std::string Compressed(const std::string& bytes) {
    std::string out(bytes.size() + kMiB, '\0');
    size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format_raw(writer);
    archive_write_add_filter_by_name(writer, GetParam());
    archive_write_open_memory(writer, out.data(), out.size(), &used);
    archive_entry* entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
    archive_write_free(writer);
    return out.substr(0, used);
  }

  // "ok", or why it is refused.
  std::string Unpack(const std::string& bytes) const {
    Must(WriteFile(folder_.path() / "archive", bytes));
    const absl::Status status =
        FileTree::Open(folder_.path() / "archive", {.max_bytes = kMiB, .max_files = 8}).status();
    return status.ok() ? "ok" : std::string(status.message());
  }

 private:
  const OuterCap cap_{getpid()};
  const TempDir folder_ = Must(TempDir::Create());
};

TEST_P(ArchiveLimits, OnlyOneLayerOfCompressionIsUndone) {
  const std::string once = Compressed(PackListing("1.in", "gnutar", ""));
  EXPECT_EQ(Unpack(once), "ok");
  EXPECT_THAT(Unpack(Compressed(once)), HasSubstr("not a whole zip or tar archive"));
}

TEST_P(ArchiveLimits, HeadersCountAgainstTheLimit) {
  // The header of a sparse file in GNU's format says that another block of its map follows, and so
  // does each of those.
  constexpr size_t kChecksum = 148, kType = 156, kHeaderGoesOn = 482, kBlockGoesOn = 504;
  std::string header = PackListing("1.in", "gnutar", "").substr(0, 512);
  header[kType] = 'S';
  header.replace(386, 24, Repeated("00000000000 ", 2));
  header[kHeaderGoesOn] = 1;
  header.replace(kChecksum, 8, 8, ' ');
  int sum = 0;
  for (const unsigned char byte : header) sum += byte;
  header.replace(kChecksum, 6, absl::StrFormat("%06o", sum));
  std::string block = Repeated("00000000000 ", 42) + std::string(8, '\0');
  block[kBlockGoesOn] = 1;
  EXPECT_THAT(Unpack(Compressed(header + Repeated(block, 4000))),
              HasSubstr("unpacks past the limit of 1 MiB"));
}

INSTANTIATE_TEST_SUITE_P(, ArchiveLimits, ::testing::Values("gzip", "bzip2", "xz", "zstd"),
                         [](const auto& test) { return test.param; });

TEST(PairingLimits, AWarningNamesOnlyAFewRivalAnswers) {
  std::vector<std::string> files;
  for (int i = 0; i < 200; ++i) {
    for (const char* name : {"1.in", "1.out"}) files.push_back(name + Repeated(".txt", i));
  }
  const Pairing pairing = PairTests(files);
  EXPECT_EQ(pairing.tests.size(), 200);
  EXPECT_LT(pairing.warnings.at(0).size(), 1000);
}

}  // namespace
}  // namespace juiz
