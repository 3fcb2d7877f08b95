#ifndef JUIZ_CLIENT_COMMANDS_EXPORT_H_
#define JUIZ_CLIENT_COMMANDS_EXPORT_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct ExportArguments {
  std::string problem;
  // "icpc", "boca" or "cms".
  std::string format;
  std::string out;
};

// Writes a problem, or each problem of a contest, as a package for another judge.
absl::StatusOr<Exit> Export(const Session& session, const ExportArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_EXPORT_H_
