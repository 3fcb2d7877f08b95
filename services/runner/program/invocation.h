// Running compiled programs, solutions or jury code, with their arguments and files.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "services/runner/program/process_group.h"
#include "services/runner/program/program.h"

namespace juiz {

// Bytes that a program is given.
struct InputFile {
  static InputFile Of(Content content, bool verbatim = false) {
    return {std::make_shared<Content>(std::move(content)), verbatim};
  }
  // It makes no copy, so `content` must outlive the run.
  static InputFile Borrow(const Content* content, bool verbatim = false) {
    return {{std::shared_ptr<void>(), content}, verbatim};
  }

  // Null means an empty file.
  std::shared_ptr<const Content> content;
  // If false, it is a file that a person saved, and loses its byte-order mark and its CRLF.
  bool verbatim = false;
  bool executable = false;
};

struct Invocation {
  Limits limits;
  Words arguments;
  InputFile input;
  // They are put in the working folder under these names.
  std::map<std::string, InputFile> files;
  // The files to bring back.
  Words collect;
  // If set, this file is the output, and standard output is dropped. A run that ends well but does
  // not leave the file is a wrong answer.
  std::string output_file;
  // Standard error goes wherever standard output does.
  bool errors_to_output = false;
  // It replaces the language's limit.
  std::optional<int> processes;
  // If set, `input` is put in this file, and standard input is empty.
  std::string input_file;
  // Whether a missing `output_file` counts as an empty one.
  bool output_file_is_optional = false;
  // If set, this file holds a copy of standard input.
  std::string stdin_file;
  // If the run writes to this file, it is the output in place of standard output. Neither this name
  // nor `stdin_file` has any effect if it is among `files`.
  std::string stdout_file;
  // An exit status up to this one is no failure.
  int highest_good_status = 0;
  // The usual wall time is at least this much longer than the CPU time.
  absl::Duration extra_wall_time;
  // One of the language's, or null.
  const Harness* harness = nullptr;
  // A command that is given the program's own as its last arguments, and must execute it.
  Words launcher;
  // Whether the outcome is to hold all of standard error, which the output limit then bounds too.
  bool keeps_errors = false;
  // It replaces the usual room for the run's files.
  std::optional<int64_t> disk_bytes;
  // Whether what it prints past the output limit is dropped. Otherwise that ends the run.
  bool truncates_output = false;
  // If set, it is run in place of the program's own command.
  Words command;
  // These are added to the program's. A variable replaces one of the same name.
  std::vector<Mount> mounts;
  Words environment;
};

// A sealed memory file that holds the bytes.
absl::StatusOr<Fd> SealAll(ByteSource&& source);

// A program's part in a process group.
struct Participant {
  const Program& program;
  const Invocation& invocation;
  // As in GroupMember.
  std::function<bool(int exit_code)> may_accept;
};

// Runs the programs as one process group, and gives the outcome of each. If one of them is killed
// from outside, or its sandbox stops answering, all start once more. An error is the judge's own,
// or CANCELLED.
absl::StatusOr<std::vector<Outcome>> InvokeGroup(absl::Span<const Participant> participants,
                                                 const GroupLinks& links,
                                                 const Cancellation& cancellation);

// Runs a group of one. An error becomes a judge error.
Outcome Invoke(const Program& program, const Invocation& invocation,
               const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_INVOCATION_H_
