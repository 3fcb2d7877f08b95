// What `test`, `stress` and `shrink` share: a solution, its problem, and how to shrink a failure.

#ifndef JUIZ_CLIENT_COMMANDS_MATCHUP_H_
#define JUIZ_CLIENT_COMMANDS_MATCHUP_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/transfer/source_files.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

struct MatchupArguments {
  std::string problem;
  // The solution is a source or, with none, a solver.
  SourceFiles source;
  std::string solver;
  v1::Limits limits;

  SourceFiles reference;
  std::optional<double> shrink_seconds;
  std::string save_file;
};

// All but the problem, which may have to be sent. It refuses a `save_file` that cannot be written,
// or that the command reads, as a source or as one of `inputs`.
absl::StatusOr<v1::Matchup> ReadMatchup(const MatchupArguments& arguments,
                                        const std::vector<std::string>& inputs);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_MATCHUP_H_
