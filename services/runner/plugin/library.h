#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_LIBRARY_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_LIBRARY_H_

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/runner/plugin/host.h"

namespace juiz {

// One version of a plugin's shared library, and the hosts that run it. It keeps a copy of the file,
// so it goes on working when that is replaced or removed. Thread-safe.
class PluginLibrary {
 public:
  // What the library has for one problem.
  struct Offer {
    std::string service;
    std::vector<std::string> solvers;
    std::vector<std::string> generators;
    bool has_validator = false;
    bool has_produce_only = false;
  };

  // An error gives the reason why the file is of no use. `sandbox` may be null, and must outlive
  // the library.
  static absl::StatusOr<std::shared_ptr<PluginLibrary>> Load(const std::filesystem::path& path,
                                                             Sandbox* sandbox);

  const std::string& descriptors() const { return descriptors_; }
  const std::vector<Offer>& offers() const { return offers_; }

  // As Host::Call, on an idle host or a new one. A failure always has a culprit; one that was not
  // that input's doing is a judge error.
  Host::Reply Call(const host_protocol::Request& request, absl::string_view inputs,
                   const Limits& limits, const Cancellation& cancellation);

 private:
  PluginLibrary(Fd file, Sandbox* sandbox) : file_(std::move(file)), sandbox_(sandbox) {}

  absl::StatusOr<std::unique_ptr<Host>> StartHost(int64_t memory_bytes,
                                                  const Cancellation& cancellation,
                                                  std::vector<Host::Answer>& description);
  std::unique_ptr<Host> TakeIdleHost(int64_t memory_bytes);

  const Fd file_;
  Sandbox* const sandbox_;
  std::string descriptors_;
  std::vector<Offer> offers_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Host>> idle_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_LIBRARY_H_
