#ifndef JUIZ_CLIENT_FLAGS_LOOKUP_H_
#define JUIZ_CLIENT_FLAGS_LOOKUP_H_

#include <string>

#include "client/connection.h"
#include "services/base/cli/completion.h"

namespace juiz::client {

// The type names of the options whose values the server knows.
inline constexpr char kProblemType[] = "PROBLEM";
inline constexpr char kSolverType[] = "SOLVER";
inline constexpr char kSubmissionType[] = "SUBMISSION";

// For shell completion. It asks the server that the typed flags name, or else `server`. A server
// that fails gives no words, and one that is silent for a few seconds ends the program.
Completions LookUp(Connection::Options server, const std::string& type, const TypedValues& typed);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_FLAGS_LOOKUP_H_
