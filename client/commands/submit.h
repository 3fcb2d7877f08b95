// `juiz submit` and `juiz status`: both follow a submission.

#ifndef JUIZ_CLIENT_COMMANDS_SUBMIT_H_
#define JUIZ_CLIENT_COMMANDS_SUBMIT_H_

#include <string>

#include "client/session.h"
#include "client/transfer/source_files.h"

namespace juiz::client {

struct SubmitArguments {
  // With `input_file` and no source, this is the source.
  std::string problem;
  SourceFiles source;
  bool no_wait = false;
  bool stop_on_failure = false;
  std::string idempotency_key;
  std::string webhook_url;

  // The caller's own test.
  std::string input_file;
  std::string answer_file;
  v1::Limits limits;
};

absl::StatusOr<Exit> Submit(const Session& session, const SubmitArguments& arguments);

struct StatusArguments {
  std::string id;
  bool wait = false;
};

absl::StatusOr<Exit> Status(const Session& session, const StatusArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_SUBMIT_H_
