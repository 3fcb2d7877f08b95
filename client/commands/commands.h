// The commands of `juiz`. Each is a function that takes a struct of its arguments, which
// client/flags fills in. It prints its results, and returns its exit status or an error.

#ifndef JUIZ_CLIENT_COMMANDS_COMMANDS_H_
#define JUIZ_CLIENT_COMMANDS_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/session.h"
#include "client/transfer/input_file.h"

namespace juiz::client {

// Commands that run a solution, or make or check its tests.

// What `test`, `stress` and `shrink` share: a solution, its problem, and how to shrink a failure.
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

// Fills in all but the problem, which may have to be sent first. It refuses a `save_file` that
// cannot be written, or that the command reads, as a source or as one of `inputs`.
absl::StatusOr<v1::Matchup> ReadMatchup(const MatchupArguments& arguments,
                                        const std::vector<std::string>& inputs);

// What `test` and `grade` take in place of the problem's own way of checking, and of its wall time.
struct CheckingArguments {
  // Each is empty unless a flag gives it.
  std::optional<v1::Comparison> comparison;
  SourceFiles checker;
  std::string convention;
  double wall_seconds = 0;
};

absl::Status ReadChecking(const CheckingArguments& arguments, v1::EvaluateStart& start);

struct TestArguments : MatchupArguments {
  CheckingArguments checking;
  // Files, folders and archives. If there are none, the problem's own tests are used.
  std::vector<std::string> tests;
  // Files, folders and archives, for a problem that takes outputs.
  std::vector<std::string> outputs;
  std::string answers_folder;
  std::string junit_file;
  bool stop_on_failure = false;
  bool verbose = false;
  bool shrink = false;
  bool sanitize = false;
  bool transcript = false;
};

absl::StatusOr<Exit> Test(const Session& session, const TestArguments& arguments);

struct GradeArguments {
  std::string problem;
  // A folder or an archive, with a file or a folder for each student.
  std::string folder;
  // Any of these five may be empty.
  std::string names;
  std::string csv_file;
  std::string feedback_folder;
  std::string main_file;
  std::string language;
  v1::Limits limits;
  CheckingArguments checking;
};

absl::StatusOr<Exit> Grade(const Session& session, const GradeArguments& arguments);

struct ValidateArguments {
  std::string problem;
  std::vector<std::string> tests;
  bool strict = false;
};

absl::StatusOr<Exit> Validate(const Session& session, const ValidateArguments& arguments);

struct SolveArguments {
  std::string problem;
  // One file, or standard input if there is none. For `write`, they are files and folders, and none
  // means the tests of the package.
  std::vector<std::string> inputs;
  SourceFiles source;
  std::string solver;
  v1::Limits limits;
  // Whether the answers are saved beside the inputs, and whether they replace those that are there.
  bool write = false;
  bool overwrite = false;
};

absl::StatusOr<Exit> Solve(const Session& session, const SolveArguments& arguments);

struct GenerateArguments {
  std::string problem;
  v1::Inputs inputs;
  uint32_t count = 1;
  // If it is empty, the inputs are printed.
  std::string out_folder;
  bool no_answers = false;
  SourceFiles reference;
  SourceFiles generator;
};

absl::StatusOr<Exit> Generate(const Session& session, const GenerateArguments& arguments);

struct StressArguments : MatchupArguments {
  v1::Inputs inputs;
  // If both are 0, the server chooses when to stop.
  uint32_t tests = 0;
  double seconds = 0;
  SourceFiles generator;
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

// Commands that manage problems, and check the machine.

struct ProblemsArguments {
  // If it is empty, every problem is listed.
  std::string problem;
};

absl::StatusOr<Exit> Problems(const Session& session, const ProblemsArguments& arguments);

struct ImportArguments {
  std::string path;
  // If it is empty, the package's name is the id.
  std::string id;
};

absl::StatusOr<Exit> Import(const Session& session, const ImportArguments& arguments);

struct DeleteArguments {
  std::string id;
};

absl::StatusOr<Exit> Delete(const Session& session, const DeleteArguments& arguments);

struct NewArguments {
  // The new folder, whose name is the id.
  std::string path;
  bool with_plugin = false;
  // "checker", "interactor" or "subtasks", or empty for a plain problem.
  std::string variant;
};

// It needs no server.
absl::StatusOr<Exit> New(const CommonArguments& common, const NewArguments& arguments);

struct VerifyArguments {
  std::string problem;
  std::string html_file;
};

absl::StatusOr<Exit> Verify(const Session& session, const VerifyArguments& arguments);

struct DoctorArguments {
  std::vector<std::string> languages;
  bool all = false;
};

absl::StatusOr<Exit> Doctor(const Session& session, const DoctorArguments& arguments);

// Commands that use the queue of submissions.

struct SubmitArguments {
  // As in TestArguments.
  std::vector<std::string> outputs;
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

struct SubmissionsArguments {
  v1::SubmissionFilter filter;
  // 0 lists them all.
  int64_t most_listed = 50;
};

absl::StatusOr<Exit> Submissions(const Session& session, const SubmissionsArguments& arguments);

struct CancelArguments {
  std::string id;
};

absl::StatusOr<Exit> Cancel(const Session& session, const CancelArguments& arguments);

struct RejudgeArguments {
  // Exactly one of the three must be given.
  std::string id;
  v1::SubmissionFilter filter;
  bool all = false;
};

absl::StatusOr<Exit> Rejudge(const Session& session, const RejudgeArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_COMMANDS_H_
