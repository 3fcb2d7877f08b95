#include "services/schema/schema.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "services/base/status.h"
#include "services/base/stream.h"
#include "services/base/text.h"
#include "services/schema/error_collector.h"
#include "services/schema/parser.h"
#include "services/schema/printer.h"

namespace juiz::schema {
namespace {

namespace pb = google::protobuf;

class FirstError final : public pb::DescriptorPool::ErrorCollector {
 public:
  void JUIZ_RECORD_ERROR(ErrorText file, ErrorText element, const pb::Message*, ErrorLocation,
                         ErrorText message) override {
    status.Update(absl::InvalidArgumentError(absl::StrCat(file, ": ", element, ": ", message)));
  }

  absl::Status status;
};

void AddWithImports(const pb::FileDescriptor* file, std::vector<const pb::FileDescriptor*>& files) {
  if (std::ranges::count(files, file) > 0) return;
  for (int i = 0; i < file->dependency_count(); ++i) AddWithImports(file->dependency(i), files);
  files.push_back(file);
}

// The files that the problem's author wrote.
std::vector<const pb::FileDescriptor*> OwnFiles(const pb::ServiceDescriptor& service) {
  std::vector<const pb::FileDescriptor*> files = WithImports(*service.file());
  std::erase_if(files, [&](const pb::FileDescriptor* file) {
    return file != service.file() && (file->name() == "juiz/v1/options.proto" ||
                                      absl::StartsWith(file->name(), "google/protobuf/"));
  });
  return files;
}

std::vector<std::string> TopLevelNames(const pb::FileDescriptor& file) {
  std::vector<std::string> names;
  const auto add = [&](int count, auto get) {
    for (int i = 0; i < count; ++i) names.emplace_back((file.*get)(i)->full_name());
  };
  add(file.message_type_count(), &pb::FileDescriptor::message_type);
  add(file.enum_type_count(), &pb::FileDescriptor::enum_type);
  add(file.service_count(), &pb::FileDescriptor::service);
  return names;
}

absl::Status CheckNotReserved(const pb::FileDescriptor& file) {
  for (const auto& [package, folder] :
       {std::pair("juiz.v1.", "juiz/v1/"), std::pair("grpc.", "grpc/"),
        std::pair("google.protobuf.", "google/protobuf/")}) {
    if (absl::StartsWith(absl::StrCat(file.package(), "."), package) ||
        absl::StartsWith(file.name(), folder)) {
      return SchemaError(file.name(), absl::StrCat("names under ", package, "* and ", folder,
                                                   " belong to the server"));
    }
  }
  return absl::OkStatus();
}

// Whether a part of a descriptor holds an option from a later options.proto than ours. To pass over
// one would leave a rule unenforced.
bool HasLaterOption(const pb::Message& part) {
  constexpr int kFirstOption = 58490;
  constexpr int kLastOption = 58499;
  const pb::Reflection& reflection = *part.GetReflection();
  const pb::UnknownFieldSet& unknown = reflection.GetUnknownFields(part);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const int number = unknown.field(i).number();
    if (part.GetDescriptor()->file()->package() == "juiz.v1" ||
        (number >= kFirstOption && number <= kLastOption)) {
      return true;
    }
  }
  std::vector<const pb::FieldDescriptor*> fields;
  reflection.ListFields(part, &fields);
  return std::ranges::any_of(fields, [&](const pb::FieldDescriptor* field) {
    if (field->message_type() == nullptr) return false;
    if (!field->is_repeated()) return HasLaterOption(reflection.GetMessage(part, field));
    for (int i = 0; i < reflection.FieldSize(part, field); ++i) {
      if (HasLaterOption(reflection.GetRepeatedMessage(part, field, i))) return true;
    }
    return false;
  });
}

}  // namespace

absl::Status SchemaError(absl::string_view element, absl::string_view fault,
                         absl::string_view option) {
  const absl::Status error = absl::InvalidArgumentError(absl::StrCat(element, ": ", fault));
  return WithFact(WithFact(WithFact(error, kElementKey, element), kFaultKey, fault), kOptionKey,
                  option);
}

bool LiesIn(absl::string_view group, absl::string_view name) {
  return absl::StrContains(absl::StrCat("/", group, "/"), absl::StrCat("/", name, "/"));
}

std::vector<const pb::FileDescriptor*> WithImports(const pb::FileDescriptor& file) {
  std::vector<const pb::FileDescriptor*> files;
  AddWithImports(&file, files);
  return files;
}

absl::StatusOr<std::shared_ptr<const Schema>> Schema::Load(absl::string_view descriptors,
                                                           const std::string& service,
                                                           const std::string& group) {
  pb::FileDescriptorSet files;
  if (!files.ParseFromArray(descriptors.data(), static_cast<int>(descriptors.size()))) {
    return absl::InvalidArgumentError("the descriptors are not a FileDescriptorSet");
  }
  std::shared_ptr<Schema> schema(new Schema);
  for (const pb::FileDescriptorProto& file : files.file()) {
    if (HasLaterOption(file)) {
      return SchemaError(file.name(),
                         "it uses an option that this server does not have; upgrade Juiz");
    }
    FirstError error;
    if (schema->pool_.BuildFileCollectingErrors(file, &error) == nullptr) return error.status;
  }

  schema->service_ = schema->pool_.FindServiceByName(service);
  if (schema->service_ == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat("there is no service ", Quoted(service, 200)));
  }
  for (const pb::FileDescriptor* file : OwnFiles(*schema->service_)) {
    JUIZ_RETURN_IF_ERROR(CheckNotReserved(*file));
  }
  const pb::MethodDescriptor* solve = schema->service_->FindMethodByName("Solve");
  if (solve == nullptr || solve->client_streaming() || solve->server_streaming() ||
      schema->service_->method_count() != 1) {
    return SchemaError(service, "its one method must be Solve, with no stream");
  }
  JUIZ_ASSIGN_OR_RETURN(schema->input_, Compile(*solve->input_type(), Role::kInput, group));
  JUIZ_ASSIGN_OR_RETURN(schema->output_, Compile(*solve->output_type(), Role::kOutput));
  return schema;
}

absl::StatusOr<std::shared_ptr<const Schema>> Schema::ForGroup(const std::string& group) const {
  if (std::ranges::count(input_.groups, group) > 0)
    return Load(Descriptors(), std::string(service_->full_name()), group);
  return absl::NotFoundError(
      absl::StrCat("the schema states no group ", Quoted(group),
                   input_.groups.empty() ? "" : "; it has " + absl::StrJoin(input_.groups, ", ")));
}

std::string Schema::Descriptors() const {
  pb::FileDescriptorSet files;
  for (const pb::FileDescriptor* file : WithImports(*service_->file())) {
    file->CopyTo(files.add_file());
  }
  return files.SerializeAsString();
}

absl::Status Schema::CheckCanLiveWith(const Schema& other) const {
  if (service_->full_name() == other.service_->full_name()) {
    return absl::AlreadyExistsError(absl::StrCat("both have the service ", service_->full_name()));
  }
  for (const pb::FileDescriptor* theirs : OwnFiles(*other.service_)) {
    for (const pb::FileDescriptor* ours : OwnFiles(*service_)) {
      if (ours->name() == theirs->name()) {
        if (ours->DebugString() == theirs->DebugString()) continue;
        return absl::AlreadyExistsError(
            absl::StrCat("they have different files named ", ours->name()));
      }
      const std::vector<std::string> taken = TopLevelNames(*theirs);
      for (const std::string& name : TopLevelNames(*ours)) {
        if (std::ranges::count(taken, name) > 0) {
          return absl::AlreadyExistsError("both define " + name);
        }
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Schema::CheckInput(absl::string_view wire) const {
  StringSink text;
  JUIZ_RETURN_IF_ERROR(Printer(input_).Print(wire, text));
  StringSource source(text.bytes);
  std::string checked;
  if (const std::optional<Violation> violation = Parser(input_).Parse(source, checked)) {
    return absl::InvalidArgumentError(violation->message);
  }
  return checked;
}

}  // namespace juiz::schema
