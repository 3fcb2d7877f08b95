#include "tests/support/outer_cap.h"

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/clock.h"
#include "tests/support/juiz_process.h"

namespace juiz {
namespace {

int64_t ResidentBytes(const std::vector<pid_t>& processes) {
  int64_t pages = 0;
  for (const pid_t pid : processes) {
    int64_t size = 0;
    int64_t resident = 0;
    std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> size >> resident;
    pages += resident;
  }
  return pages * getpagesize();
}

}  // namespace

OuterCap::OuterCap(pid_t root, const Limits& limits)
    : watcher_([this, root, limits] {
        const absl::Time deadline = SteadyNow() + limits.time;
        while (!done_.WaitForNotificationWithTimeout(absl::Milliseconds(50))) {
          std::vector<pid_t> processes = Descendants(root);
          processes.push_back(root);
          const int64_t bytes = ResidentBytes(processes);
          if (bytes <= limits.resident_bytes && std::ssize(processes) <= limits.processes &&
              SteadyNow() < deadline) {
            continue;
          }
          for (const pid_t pid : processes) kill(pid, SIGKILL);
          std::cerr << "The outer cap killed " << processes.size() << " processes, which held "
                    << bytes / kMiB << " MiB.\n";
          return;
        }
      }) {}

OuterCap::~OuterCap() {
  done_.Notify();
  watcher_.join();
}

}  // namespace juiz
