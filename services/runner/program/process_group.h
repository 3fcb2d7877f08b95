// A process group is any number of sandboxed commands that run at once, joined by pipes. A batch
// test or a compile is a group of one, an interactive test is a group of two, and a communication
// test is a manager and the copies of the solution.

#ifndef JUIZ_SERVICES_RUNNER_PROGRAM_PROCESS_GROUP_H_
#define JUIZ_SERVICES_RUNNER_PROGRAM_PROCESS_GROUP_H_

#include <functional>
#include <string>
#include <vector>

#include "services/base/cancellation.h"
#include "services/base/stream.h"
#include "services/runner/outcome.h"
#include "services/sandbox/sandbox.h"

namespace juiz {

struct GroupMember {
  // Its descriptors stand, except where a pipe or a sink takes their place.
  Command command;
  // These take its standard output and error, unless a pipe does. They may be one sink. A sink that
  // answers OUT_OF_RANGE ends the member.
  ByteSink* out = nullptr;
  ByteSink* err = nullptr;
  // It takes descriptor 3 in the same way. If it is null, no pipe is made.
  ByteSink* events = nullptr;
  // It is set for the jury's member, of which a group has at most one. The others are stopped when
  // that member ends with an exit code for which this is false.
  std::function<bool(int exit_code)> may_accept;
};

// A pipe from one member to another, each given by its index.
struct GroupPipe {
  size_t writer;
  size_t reader;
  int writer_descriptor = 1;
  int reader_descriptor = 0;
};

// A named pipe that two members share. Each finds it at MountPoint(name).
struct GroupFifo {
  std::string name;
  size_t first;
  size_t second;
};

struct GroupLinks {
  std::vector<GroupPipe> pipes;
  // The rules below on SIGPIPE and on the end of a failed member's output do not hold for these.
  std::vector<GroupFifo> fifos;
  // About how much is kept of what goes through each of `pipes`. Keeping any slows an exchange.
  int64_t recorded_bytes = 0;
};

struct MemberReport {
  Report report;
  // It wrote more than a sink would take.
  bool overflowed = false;
  // As in Outcome.
  bool cut_short = false;
  // It was stopped at the wall limit because the jury spent too long on its queries.
  bool flooded = false;
  // As in Outcome.
  std::vector<SentBytes> sent;
};

// Runs every member to its end. No report depends on which of them happens to exit first: none gets
// SIGPIPE or waits to write to one that has ended, and a reader sees the end of a failed member's
// output only once it can go no further without it.
//
// In a group with a jury's member, the wall time of the others counts only while all are asleep and
// wait for each other, and that of the jury's member counts from the end of the last of them.
// Endless queries end at the wall time limit too, by the rules in docs/judging.md. A jury's member
// that is too far behind a failed writer is killed, and the writer is then marked as cut short.
//
// An error is the judge's own, or CANCELLED. After ABORTED, another try may well succeed.
absl::StatusOr<std::vector<MemberReport>> RunProcessGroup(Sandbox& sandbox,
                                                          std::vector<GroupMember> members,
                                                          const GroupLinks& links,
                                                          const Cancellation& cancellation);

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PROGRAM_PROCESS_GROUP_H_
