// `juiz stress` and `juiz shrink`.

#ifndef JUIZ_CLIENT_COMMANDS_STRESS_H_
#define JUIZ_CLIENT_COMMANDS_STRESS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "client/commands/matchup.h"
#include "client/session.h"

namespace juiz::client {

struct StressArguments : MatchupArguments {
  v1::Inputs inputs;
  // With neither, the server chooses.
  uint32_t tests = 0;
  double seconds = 0;
};

absl::StatusOr<Exit> Stress(const Session& session, const StressArguments& arguments);

struct ShrinkArguments : MatchupArguments {
  std::string input_file;
};

absl::StatusOr<Exit> Shrink(const Session& session, const ShrinkArguments& arguments);

// Shrinks a test that a solution has just failed, and shows what comes of it. The test is the file
// `input` or, with none, the problem's own of that index.
absl::Status ShrinkFailedTest(const Session& session, const v1::Matchup& matchup,
                              const std::string& save_file, uint32_t index,
                              const std::optional<std::string>& input);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_STRESS_H_
