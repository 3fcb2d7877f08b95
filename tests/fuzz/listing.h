#ifndef JUIZ_TESTS_FUZZ_LISTING_H_
#define JUIZ_TESTS_FUZZ_LISTING_H_

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"

namespace juiz {

// Packs an entry for each line: "file", "folder/", "symbolic link>target" or "hard link=target".
// `format` and `filter`, which may be empty, are libarchive's names.
inline std::string PackListing(absl::string_view listing, const char* format,
                               const std::string& filter) {
  std::string bytes;
  const auto append = [](archive*, void* out, const void* block, size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format_by_name(writer.get(), format);
  if (!filter.empty()) archive_write_add_filter_by_name(writer.get(), filter.c_str());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const absl::string_view line : absl::StrSplit(listing, '\n', absl::SkipEmpty())) {
    const auto [name, target] = std::pair<std::string, std::string>(
        absl::StrSplit(line, absl::MaxSplits(absl::ByAnyChar(">="), 1)));
    if (name.empty() || name[0] == '\0') continue;
    const char link = name.size() < line.size() ? line[name.size()] : ' ';
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, 0644 | (link == '>'           ? AE_IFLNK
                                          : name.ends_with('/') ? AE_IFDIR
                                                                : AE_IFREG));
    if (link == '>') archive_entry_set_symlink(entry, target.c_str());
    if (link == '=') archive_entry_set_hardlink(entry, target.c_str());
    archive_entry_set_size(entry, link == ' ' ? 2 : 0);
    if (archive_write_header(writer.get(), entry) >= ARCHIVE_WARN) {
      archive_write_data(writer.get(), "1\n", 2);
    }
    archive_entry_free(entry);
  }
  archive_write_close(writer.get());
  return bytes;
}

}  // namespace juiz

#endif  // JUIZ_TESTS_FUZZ_LISTING_H_
