// `juiz verify`.

#ifndef JUIZ_CLIENT_COMMANDS_VERIFY_H_
#define JUIZ_CLIENT_COMMANDS_VERIFY_H_

#include <string>

#include "client/session.h"

namespace juiz::client {

struct VerifyArguments {
  std::string problem;
  std::string html_file;
};

absl::StatusOr<Exit> Verify(const Session& session, const VerifyArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_VERIFY_H_
