// `juiz gen`.

#ifndef JUIZ_CLIENT_COMMANDS_GEN_H_
#define JUIZ_CLIENT_COMMANDS_GEN_H_

#include <cstdint>
#include <string>

#include "client/session.h"
#include "client/transfer/source_files.h"

namespace juiz::client {

struct GenerateArguments {
  std::string problem;
  v1::Inputs inputs;
  uint32_t count = 1;
  // Empty prints the inputs.
  std::string out_folder;
  bool no_answers = false;
  SourceFiles reference;
};

absl::StatusOr<Exit> Generate(const Session& session, const GenerateArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_GEN_H_
