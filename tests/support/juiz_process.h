// The real programs, for end-to-end tests and benchmarks. Any failure to run them throws.

#ifndef JUIZ_TESTS_SUPPORT_JUIZ_PROCESS_H_
#define JUIZ_TESTS_SUPPORT_JUIZ_PROCESS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "services/base/child.h"
#include "services/base/files.h"

namespace juiz {

struct Finished {
  int status;  // The exit code, or 128 plus the signal.
  std::string out;
  std::string err;
};

Finished RunProgram(const std::vector<std::string>& argv, const std::string& input = "");

// Runs `juiz`, with no server from the environment. Private servers share a data folder in the
// build tree, so that languages are tested and headers built only once.
Finished RunJuiz(const std::vector<std::string>& arguments, const std::string& input = "");

std::filesystem::path SharedDataFolder();

// `juizd`. Unless `flags` say otherwise, it is on a free loopback port and its data folder is new.
class TestServer {
 public:
  // `launcher` is a program that runs the rest of its arguments.
  explicit TestServer(const std::vector<std::string>& flags = {},
                      const std::vector<std::string>& launcher = {});

  const std::string& address() const { return address_; }
  pid_t pid() const { return process_->pid(); }
  Child& process() { return *process_; }
  std::string Log() const;

  // Runs `juiz` against it.
  Finished Juiz(std::vector<std::string> arguments, const std::string& input = "") const;

 private:
  TempDir folder_;
  std::optional<Child> process_;
  std::string address_;
};

// A launcher under which `folder` is a disk of its own, of this many MiB.
std::vector<std::string> OnSmallDisk(const std::string& folder, int mebibytes);

// The processes under `pid`, at any depth.
std::vector<pid_t> Descendants(pid_t pid);

// A figure of /proc/<pid>/status that is in KiB, such as VmHWM, in bytes.
int64_t MemoryOf(pid_t pid, const std::string& figure);

}  // namespace juiz

#endif  // JUIZ_TESTS_SUPPORT_JUIZ_PROCESS_H_
