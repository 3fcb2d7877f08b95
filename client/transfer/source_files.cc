#include "client/transfer/source_files.h"

#include <algorithm>
#include <filesystem>

#include "client/transfer/input_file.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {

absl::StatusOr<std::string> ReadWhole(const std::string& path, int64_t limit) {
  JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(path, limit));
  std::string bytes;
  for (std::string piece; !input.ended(); bytes += piece)
    JUIZ_RETURN_IF_ERROR(input.Read(piece, Cancellation()));
  return bytes;
}

absl::StatusOr<v1::Source> ReadSource(const SourceFiles& files) {
  v1::Source source;
  source.set_language(Printable(files.language));
  for (const std::string& path : files.paths) {
    v1::SourceFile& file = *source.add_files();
    file.set_name(std::filesystem::path(path).filename());
    JUIZ_ASSIGN_OR_RETURN(*file.mutable_content(), ReadWhole(path, kMaxSubmittedBytes));
  }
  return source;
}

bool LooksLikeSource(const std::string& path) {
  constexpr const char* kEndings[] = {".c",  ".cc",  ".cpp", ".go", ".java",
                                      ".js", ".pas", ".py",  ".rs"};
  std::error_code error;
  return std::ranges::any_of(kEndings,
                             [&](const char* ending) { return path.ends_with(ending); }) &&
         !std::filesystem::is_directory(path, error);
}

}  // namespace juiz::client
