// The commands of `juiz`. Each prints its results and returns the exit status. Of their errors,
// INVALID_ARGUMENT and NOT_FOUND are the caller's; the others are the judge's or the connection's.

#ifndef JUIZ_CLIENT_COMMANDS_H_
#define JUIZ_CLIENT_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "juiz/v1/problem.pb.h"
#include "juiz/v1/result.pb.h"
#include "juiz/v1/stress.pb.h"

namespace juiz::client {

class Connection;

enum class Exit { kDone = 0, kFailed = 1, kWrongCall = 2, kJudgeFailed = 3 };

// What the command line says. A command reads only what it has flags for.
struct Arguments {
  // Those flags that say how to reach the server, as they were given.
  std::vector<std::pair<std::string, std::string>> server_flags;
  bool json = false;
  std::string problem;
  std::string path;
  std::vector<std::string> files;
  std::string solver;
  std::vector<std::string> sources;
  std::string language;
  v1::Limits limits;
  std::string answers_folder;
  std::string html_file;
  std::string junit_file;
  bool stop_on_failure = false;
  bool verbose = false;

  std::string submission;
  bool wait = false;
  bool no_wait = false;
  std::string input_file;
  std::string answer_file;
  std::string idempotency_key;
  std::string webhook_url;
  // With `problem` and `language`, a filter. The first two are as people write them:
  // "wrong-answer".
  std::string state;
  std::string verdict;
  std::string owner;
  bool all = false;
  int64_t most_listed = 50;

  v1::Inputs inputs;
  uint32_t count = 0;
  double seconds = 0;
  std::vector<std::string> references;
  std::string out_folder;
  bool no_answers = false;
  bool shrink = false;
  std::optional<double> shrink_seconds;
  std::string save_file;
  bool with_plugin = false;
};

absl::StatusOr<Exit> Problems(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Solve(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Test(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Validate(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Import(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Delete(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Verify(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Submit(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Status(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Submissions(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Cancel(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Rejudge(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Generate(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Stress(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Shrink(Connection& connection, const Arguments& arguments);
absl::StatusOr<Exit> Doctor(Connection& connection, const Arguments& arguments);
// It needs no server.
absl::StatusOr<Exit> New(const Arguments& arguments);

// `unchecked_will_do` is for a command that only wants the output.
inline Exit ExitFor(v1::Verdict verdict, bool unchecked_will_do) {
  if (verdict == v1::VERDICT_JUDGE_ERROR) return Exit::kJudgeFailed;
  const bool done =
      verdict == v1::VERDICT_ACCEPTED || (verdict == v1::VERDICT_UNCHECKED && unchecked_will_do);
  return done ? Exit::kDone : Exit::kFailed;
}

// A failure to use one of the caller's own files, as the caller's error.
inline absl::Status Unusable(const absl::Status& status) {
  return status.ok() ? status : absl::InvalidArgumentError(status.message());
}

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_H_
