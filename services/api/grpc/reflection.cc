#include "services/api/grpc/reflection.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <set>

#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "juiz/v1/judge.pb.h"
#include "juiz/v1/submission.pb.h"

namespace juiz {
namespace {

namespace pb = google::protobuf;
using Request = grpc::reflection::v1::ServerReflectionRequest;
using Response = grpc::reflection::v1::ServerReflectionResponse;

// Naming a message makes the linker keep the descriptors of its file.
template <typename Message>
std::string ServiceBeside() {
  return std::string(Message::descriptor()->file()->service(0)->full_name());
}

std::string Reflection() { return ServiceBeside<Request>(); }
std::string AlphaReflection() {
  return ServiceBeside<grpc::reflection::v1alpha::ServerReflectionRequest>();
}

void ListServices(const PluginCatalog::Snapshot& snapshot, Response& response) {
  std::set<std::string> names = {ServiceBeside<v1::SolveRequest>(),
                                 ServiceBeside<v1::Problem>(),
                                 ServiceBeside<v1::Submission>(),
                                 ServiceBeside<grpc::health::v1::HealthCheckRequest>(),
                                 Reflection(),
                                 AlphaReflection()};
  for (const auto& [id, loaded] : snapshot.problems) names.insert(loaded->problem.plugin.service);
  for (const std::string& name : names) {
    response.mutable_list_services_response()->add_service()->set_name(name);
  }
}

const pb::FileDescriptor* FindFile(const pb::DescriptorPool& pool, const Request& request) {
  if (request.has_file_by_filename()) return pool.FindFileByName(request.file_by_filename());
  if (request.has_file_containing_symbol()) {
    return pool.FindFileContainingSymbol(request.file_containing_symbol());
  }
  const auto& wanted = request.file_containing_extension();
  const pb::Descriptor* type = pool.FindMessageTypeByName(wanted.containing_type());
  const pb::FieldDescriptor* extension =
      type == nullptr ? nullptr : pool.FindExtensionByNumber(type, wanted.extension_number());
  return extension == nullptr ? nullptr : extension->file();
}

// Whether the pool has what is asked for.
bool Answer(const pb::DescriptorPool& pool, const Request& request, Response& response) {
  if (request.has_all_extension_numbers_of_type()) {
    const pb::Descriptor* type =
        pool.FindMessageTypeByName(request.all_extension_numbers_of_type());
    if (type == nullptr) return false;
    std::vector<const pb::FieldDescriptor*> extensions;
    pool.FindAllExtensions(type, &extensions);
    auto& numbers = *response.mutable_all_extension_numbers_response();
    numbers.set_base_type_name(type->full_name());
    for (const auto* extension : extensions) numbers.add_extension_number(extension->number());
    return true;
  }

  const pb::FileDescriptor* found = FindFile(pool, request);
  if (found == nullptr) return false;
  // Clients take the first file to be the one that they asked for.
  std::vector<const pb::FileDescriptor*> files = schema::WithImports(*found);
  std::ranges::reverse(files);
  for (const pb::FileDescriptor* file : files) {
    pb::FileDescriptorProto proto;
    file->CopyTo(&proto);
    file->CopyJsonNameTo(&proto);
    response.mutable_file_descriptor_response()->add_file_descriptor_proto(
        proto.SerializeAsString());
  }
  return true;
}

}  // namespace

bool IsReflectionMethod(const std::string& path) {
  return path == "/" + Reflection() + "/ServerReflectionInfo" ||
         path == "/" + AlphaReflection() + "/ServerReflectionInfo";
}

Response Reflect(const PluginCatalog::Snapshot& snapshot, const Request& request) {
  Response response;
  *response.mutable_original_request() = request;
  response.set_valid_host(request.host());

  const auto answers = [&](const auto& entry) {
    return Answer(entry.second->plugin->schema().pool(), request, response);
  };
  if (request.has_list_services()) {
    ListServices(snapshot, response);
  } else if (!Answer(*pb::DescriptorPool::generated_pool(), request, response) &&
             std::ranges::none_of(snapshot.problems, answers)) {
    response.mutable_error_response()->set_error_code(
        static_cast<int>(absl::StatusCode::kNotFound));
    response.mutable_error_response()->set_error_message("the server has no such file or symbol");
  }
  return response;
}

}  // namespace juiz
