#ifndef JUIZ_SERVICES_AUTHORING_PACKAGE_PIECES_H_
#define JUIZ_SERVICES_AUTHORING_PACKAGE_PIECES_H_

#include <string>

#include "absl/status/status.h"
#include "juiz/v1/problem.pb.h"
#include "services/base/status.h"
#include "services/base/stream.h"
#include "services/base/units.h"

namespace juiz {

// Sends a file as the `piece` of one response or more. An empty file is one empty piece.
template <typename Response, typename Send>
absl::Status SendPieces(const std::string& path, bool executable, ByteSource& source, Send send) {
  Response response;
  v1::PackagePiece& piece = *response.mutable_piece();
  piece.set_path(path);
  piece.set_executable(executable);
  absl::string_view rest = source.Next();
  do {
    piece.set_content(std::string(rest.substr(0, kMiB)));
    rest.remove_prefix(piece.content().size());
    JUIZ_RETURN_IF_ERROR(send(response));
    if (rest.empty()) rest = source.Next();
  } while (!rest.empty());
  return source.status();
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_PACKAGE_PIECES_H_
