#include "plugin.h"

#include <google/protobuf/descriptor.pb.h>

#include <new>
#include <set>
#include <stdexcept>

namespace juiz::sdk {
namespace {

namespace pb = google::protobuf;
using internal::Hooks;

// No exception may cross the C interface.
template <typename Hook>
int Guard(JuizReply* reply, Hook hook) {
  try {
    return hook();
  } catch (const std::bad_alloc&) {
    return JUIZ_OUT_OF_MEMORY;
  } catch (const std::exception& exception) {
    reply->explain(reply, "", exception.what());
  } catch (...) {
    reply->explain(reply, "", "an exception of unknown type");
  }
  return JUIZ_FAILED;
}

const pb::Message& Read(Hooks& hooks, JuizBytes bytes) {
  if (!hooks.input->ParseFromArray(bytes.data, static_cast<int>(bytes.size))) {
    throw std::runtime_error("the input is not a message of the plugin's type");
  }
  return *hooks.input;
}

int Solve(void* context, uint32_t solver, JuizBytes input, JuizReply* reply) {
  Hooks& hooks = *static_cast<Hooks*>(context);
  return Guard(reply, [&] {
    hooks.solvers.at(solver)(Read(hooks, input), reply);
    return JUIZ_OK;
  });
}

template <internal::Rule Hooks::* kRule>
int Check(void* context, JuizBytes input, JuizReply* reply) {
  Hooks& hooks = *static_cast<Hooks*>(context);
  return Guard(reply, [&] {
    const std::optional<Fault> fault = (hooks.*kRule)(Read(hooks, input));
    if (!fault) return JUIZ_OK;
    reply->explain(reply, fault->field.c_str(), fault->reason.c_str());
    return JUIZ_INVALID;
  });
}

int Generate(void* context, uint32_t generator, uint64_t seed, uint32_t size, JuizReply* reply) {
  return Guard(reply, [&] {
    Random random(seed);
    static_cast<Hooks*>(context)->generators.at(generator)(random, static_cast<int>(size), reply);
    return JUIZ_OK;
  });
}

std::string ServiceOf(const Hooks& hooks) {
  const pb::Descriptor* input = hooks.input->GetDescriptor();
  const pb::FileDescriptor& file = *input->file();
  for (int i = 0; i < file.service_count(); ++i) {
    const pb::MethodDescriptor* solve = file.service(i)->FindMethodByName("Solve");
    if (solve != nullptr && solve->input_type() == input && solve->output_type() == hooks.output) {
      return std::string(file.service(i)->full_name());
    }
  }
  return "";
}

std::vector<const char*> NullTerminated(const std::vector<std::string>& names) {
  std::vector<const char*> pointers;
  pointers.reserve(names.size() + 1);
  for (const std::string& name : names) pointers.push_back(name.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

// A problem as the C interface has it, with all that it points to.
struct ExportedProblem {
  explicit ExportedProblem(Hooks& hooks)
      : service(ServiceOf(hooks)),
        solvers(NullTerminated(hooks.solver_names)),
        generators(NullTerminated(hooks.generator_names)),
        problem{.size = sizeof(JuizProblem),
                .service = service.c_str(),
                .context = &hooks,
                .solvers = solvers.data(),
                .solve = Solve,
                .validate = hooks.validator ? Check<&Hooks::validator> : nullptr,
                .generators = generators.data(),
                .generate = Generate,
                .produce_only = hooks.produce_only ? Check<&Hooks::produce_only> : nullptr} {}
  ExportedProblem(const ExportedProblem&) = delete;

  const std::string service;
  const std::vector<const char*> solvers;
  const std::vector<const char*> generators;
  const JuizProblem problem;
};

struct Exported {
  std::deque<Hooks> hooks;
  std::deque<ExportedProblem> problems;
  std::vector<const JuizProblem*> list;
  std::string descriptors;
  JuizPlugin plugin{};
};

void AddWithImports(const pb::FileDescriptor* file, std::set<const pb::FileDescriptor*>& seen,
                    pb::FileDescriptorSet& files) {
  if (!seen.insert(file).second) return;
  for (int i = 0; i < file->dependency_count(); ++i) {
    AddWithImports(file->dependency(i), seen, files);
  }
  file->CopyTo(files.add_file());
}

}  // namespace

void internal::Send(const Message& message, JuizReply* reply) {
  const std::string bytes = message.SerializeAsString();
  reply->write(reply, {bytes.data(), bytes.size()});
}

const JuizPlugin* internal::Export(void (*define)(Plugin&)) {
  Plugin plugin;
  define(plugin);
  auto* const exported = new Exported;
  exported->hooks.swap(plugin.hooks_);
  pb::FileDescriptorSet files;
  std::set<const pb::FileDescriptor*> seen;
  for (Hooks& hooks : exported->hooks) {
    AddWithImports(hooks.input->GetDescriptor()->file(), seen, files);
    exported->list.push_back(&exported->problems.emplace_back(hooks).problem);
  }
  exported->list.push_back(nullptr);
  exported->descriptors = files.SerializeAsString();
  exported->plugin = {.abi_version = JUIZ_ABI_VERSION,
                      .size = sizeof(JuizPlugin),
                      .descriptors = {exported->descriptors.data(), exported->descriptors.size()},
                      .problems = exported->list.data()};
  return &exported->plugin;
}

}  // namespace juiz::sdk
