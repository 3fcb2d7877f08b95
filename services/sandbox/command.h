// The Command that a sandbox runs, and the Report that it gives back.

#ifndef JUIZ_SERVICES_SANDBOX_COMMAND_H_
#define JUIZ_SERVICES_SANDBOX_COMMAND_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "services/base/fd.h"
#include "services/base/units.h"
#include "services/sandbox/types.h"

namespace juiz {

// These return placeholders, which the sandbox replaces with absolute paths anywhere in a word of
// Command::argv or Command::environment. A placeholder holds NULs, so never use it as a C string.
// A mount's `name` must be a plain file name, and neither "box" nor "tmp".
inline std::string MountPoint(const std::string& name) {
  return std::string(kPlaceholderPrefix) + name + '\0';
}
inline std::string WorkingFolder() { return MountPoint(""); }
inline std::string TemporaryFolder() { return MountPoint("tmp"); }
// Only an Interpreter has this file. fork/library.cc says what it offers.
inline std::string ForkLibrary() { return MountPoint("fork.so"); }

struct SandboxLimits {
  // Either may be infinite. Time spent waiting for a CPU, or for room in a pipe among
  // Command::descriptors, does not count toward `wall_time`.
  absl::Duration cpu_time = absl::Seconds(10);
  absl::Duration wall_time = absl::Seconds(30);
  // What all the run's processes hold at once, stacks included. Page cache, mapped input and files
  // in the writable folders do not count; pages written to an unsealed memory file do.
  int64_t memory_bytes = 256 * kMiB;
  // Threads count too. Past the limit, fork and pthread_create fail.
  int processes = 64;
  // All that the run can add to its working and temporary folders together. It also bounds the size
  // to which the run can write any one file, memory files included. Past it, writes fail in
  // namespaces, and under Landlock the run ends as if by SIGXFSZ.
  int64_t disk_bytes = 64 * kMiB;
};

// A host file or folder that the run may read. `target` is where the run finds it: either `source`
// itself or a MountPoint. The folders above `source` may be private. When the server is root the
// program may not be, so `source` itself and what it holds must be readable by others. A
// source that is a named pipe may also be written.
struct Mount {
  std::filesystem::path source;
  std::string target;
};

// A file to copy into the working folder.
struct File {
  // A relative path without "..". Its folders are made as needed.
  std::string name;
  // A sealed memory file, borrowed until Start returns. Its position is ignored.
  int content = -1;
  bool executable = false;
};

// A program that is started once, and from which many runs are forked. It is trusted, so it must
// run no code of theirs. Once it is ready, it hands itself over to the ForkLibrary.
struct Interpreter {
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  std::vector<Mount> mounts;
  // Each mount of its runs is among `mounts`, or lies in this folder.
  std::filesystem::path programs_folder;
};

struct Command {
  // argv[0] is an absolute path, or a path from the working folder, where the program starts.
  std::vector<std::string> argv;
  // The whole environment, as NAME=value.
  std::vector<std::string> environment;
  // The program's 0, 1, 2, 3 and on, borrowed until Start returns: pipes, sockets or memory files.
  // A negative one, or a missing one below 3, is /dev/null. Each run reads a sealed file from its
  // start, so one submission's runs may share it; a run can change its mode and times. The sandbox
  // keeps them all open until the run has ended.
  std::vector<int> descriptors;
  // What the run may read besides the system's own files, which docs/security.md lists.
  std::vector<Mount> mounts;
  std::vector<File> files;
  // What to bring back from the working folder: a name gives that regular file, or every regular
  // file under that folder ("." for all). Links, special files and missing names are passed over.
  std::vector<std::string> collect;
  SandboxLimits limits;
  // If set, the run is a fork of this interpreter, which is told `argv` and `environment` and must
  // act as that command would. Where the interpreter fails to start, the command itself is run.
  std::optional<Interpreter> interpreter;
};

struct CollectedFile {
  // A path from the working folder. The program chose it, so it may hold any bytes, but never "..".
  std::string name;
  // A sealed memory file.
  Fd content;
  bool executable = false;
};

struct Report {
  // A run that went past its CPU or memory limit is reported so, even if it then ended by itself.
  Ending ending = Ending::kExited;
  // Zero unless the ending is kExited.
  int exit_code = 0;
  // Zero unless the ending is kSignaled.
  int signal = 0;
  // User plus system time, of all threads and children.
  absl::Duration cpu_time;
  // The time from start to end, including any wait for a CPU.
  absl::Duration wall_time;
  int64_t peak_memory_bytes = 0;
  // The run ended with its folders full, or of SIGXFSZ, or left more to collect than `disk_bytes`
  // and kMaxCollectedFiles allow. `files` may then be incomplete.
  bool disk_full = false;
  // It asked for more memory at once than the host would give. That alone does not end a run.
  bool allocation_refused = false;
  // Why the run was not forked from the command's interpreter, if it has one.
  std::string interpreter_failure;
  // Sorted by name.
  std::vector<CollectedFile> files;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_SANDBOX_COMMAND_H_
