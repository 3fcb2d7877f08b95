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

std::string ServiceTaking(const pb::Descriptor& input) {
  const pb::FileDescriptor& file = *input.file();
  for (int i = 0; i < file.service_count(); ++i) {
    const pb::MethodDescriptor* solve = file.service(i)->FindMethodByName("Solve");
    if (solve != nullptr && solve->input_type() == &input) return file.service(i)->full_name();
  }
  return "";
}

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

Plugin::Plugin(void (*define)(Plugin&)) {
  define(*this);
  pb::FileDescriptorSet files;
  std::set<const pb::FileDescriptor*> seen;
  for (const std::unique_ptr<Hooks>& hooks : hooks_) {
    const pb::Descriptor& input = *hooks->input->GetDescriptor();
    AddWithImports(input.file(), seen, files);
    hooks->service = ServiceTaking(input);
    hooks->solver_names.push_back(nullptr);
    hooks->generator_names.push_back(nullptr);
    hooks->exported = {.size = sizeof(JuizProblem),
                       .service = hooks->service.c_str(),
                       .context = hooks.get(),
                       .solvers = hooks->solver_names.data(),
                       .solve = Solve,
                       .validate = hooks->validator ? Check<&Hooks::validator> : nullptr,
                       .generators = hooks->generator_names.data(),
                       .generate = Generate,
                       .produce_only = hooks->produce_only ? Check<&Hooks::produce_only> : nullptr};
    problems_.push_back(&hooks->exported);
  }
  problems_.push_back(nullptr);
  descriptors_ = files.SerializeAsString();
  exported_ = {.abi_version = JUIZ_ABI_VERSION,
               .size = sizeof(JuizPlugin),
               .descriptors = {descriptors_.data(), descriptors_.size()},
               .problems = problems_.data()};
}

}  // namespace juiz::sdk
