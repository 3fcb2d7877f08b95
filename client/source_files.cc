#include "client/source_files.h"

#include <filesystem>

#include "client/input_file.h"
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

absl::Status ReadSource(const Arguments& arguments, v1::Source& source) {
  source.set_language(Printable(arguments.language));
  for (const std::string& path : arguments.sources) {
    v1::SourceFile& file = *source.add_files();
    file.set_name(std::filesystem::path(path).filename());
    JUIZ_ASSIGN_OR_RETURN(*file.mutable_content(), ReadWhole(path, kMaxSubmittedBytes));
  }
  return absl::OkStatus();
}

}  // namespace juiz::client
