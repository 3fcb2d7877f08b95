// `juiz test` and `juiz validate`: both stream tests.

#ifndef JUIZ_CLIENT_COMMANDS_TEST_H_
#define JUIZ_CLIENT_COMMANDS_TEST_H_

#include <string>
#include <vector>

#include "client/commands/matchup.h"
#include "client/session.h"

namespace juiz::client {

struct TestArguments : MatchupArguments {
  // Files, folders and archives. None is the problem's own tests.
  std::vector<std::string> tests;
  std::string answers_folder;
  std::string junit_file;
  bool stop_on_failure = false;
  bool verbose = false;
  bool shrink = false;
};

absl::StatusOr<Exit> Test(const Session& session, const TestArguments& arguments);

struct ValidateArguments {
  std::string problem;
  std::vector<std::string> tests;
};

absl::StatusOr<Exit> Validate(const Session& session, const ValidateArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_TEST_H_
