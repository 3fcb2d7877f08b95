#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "services/runner/plugin/library.h"
#include "services/schema/schema.h"

namespace juiz {

// One problem of a plugin library: its schema, and its hooks over serialized messages. Thread-safe.
class Plugin {
 public:
  // Serialized inputs, laid out as a host takes them.
  class Inputs {
   public:
    // Adds the input that `write` appends to the string, unless it returns false.
    void Add(absl::FunctionRef<bool(std::string&)> write);
    size_t size() const { return ends_.size(); }
    size_t bytes() const { return bytes_.size(); }
    absl::string_view Range(size_t first, size_t last) const;

   private:
    std::string bytes_;
    std::vector<size_t> ends_;
  };

  // `outcome.output` is a serialized message. For an invalid input, `field` is the path at fault.
  using Report = absl::FunctionRef<void(Outcome& outcome, absl::string_view field)>;

  static absl::StatusOr<std::shared_ptr<const Plugin>> Open(std::shared_ptr<PluginLibrary> library,
                                                            const std::string& service);

  const schema::Schema& schema() const { return *schema_; }
  const PluginLibrary::Offer& offer() const { return library_->offers()[problem_]; }

  // The index of a solver or a generator. An empty solver is the reference. NOT_FOUND lists those
  // that there are.
  absl::StatusOr<uint32_t> FindSolver(const std::string& name) const;
  absl::StatusOr<uint32_t> FindGenerator(const std::string& name) const;

  // Runs a hook on some of the first `inputs`, at least one, and reports each in order. A crash or
  // a limit fails only the input that caused it.
  void Run(host_protocol::Request request, const Inputs& inputs, const Limits& limits,
           const Cancellation& cancellation, Report report) const;

  // The same for one input.
  Outcome RunOne(const host_protocol::Request& request, absl::string_view input,
                 const Limits& limits, const Cancellation& cancellation) const;

 private:
  Plugin() = default;

  std::shared_ptr<PluginLibrary> library_;
  uint32_t problem_ = 0;
  std::shared_ptr<const schema::Schema> schema_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_PLUGIN_H_
