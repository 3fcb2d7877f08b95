// A problem's schema: its service, and the plans that take its input and output between text and
// protobuf. Nothing in this layer does I/O.

#ifndef JUIZ_SERVICES_SCHEMA_SCHEMA_H_
#define JUIZ_SERVICES_SCHEMA_SCHEMA_H_

#include <google/protobuf/descriptor.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/schema/plan.h"

namespace juiz::schema {

// An error in a schema carries these facts: the full name of the element at fault, what is wrong
// with it, and the text of the option at fault, if there is one.
inline constexpr absl::string_view kElementKey = "juiz/schema/element";
inline constexpr absl::string_view kFaultKey = "juiz/schema/fault";
inline constexpr absl::string_view kOptionKey = "juiz/schema/option";

absl::Status SchemaError(absl::string_view element, absl::string_view fault,
                         absl::string_view option = "");

// Immutable, so thread-safe. Each has a descriptor pool of its own: two versions can live together.
class Schema {
 public:
  // `descriptors` is a serialized FileDescriptorSet, with each file after its imports. An error
  // says where the schema is faulty.
  static absl::StatusOr<std::shared_ptr<const Schema>> Load(absl::string_view descriptors,
                                                            const std::string& service,
                                                            const std::string& group = "");

  // The same schema, whose input also has the rules of that group. NOT_FOUND if it states none.
  absl::StatusOr<std::shared_ptr<const Schema>> ForGroup(const std::string& group) const;

  const google::protobuf::DescriptorPool& pool() const { return pool_; }
  const google::protobuf::ServiceDescriptor& service() const { return *service_; }
  const Plan& input() const { return input_; }
  const Plan& output() const { return output_; }

  // A serialized FileDescriptorSet of the service's file and all that it imports.
  std::string Descriptors() const;

  // An error if one server could not offer both: they have the same service, or give one name two
  // meanings.
  absl::Status CheckCanLiveWith(const Schema& other) const;

  // Checks a serialized input by every rule that its text would be held to, and returns it in the
  // form that the parser gives. INVALID_ARGUMENT names the field at fault.
  absl::StatusOr<std::string> CheckInput(absl::string_view wire) const;

 private:
  Schema() = default;

  google::protobuf::DescriptorPool pool_;
  const google::protobuf::ServiceDescriptor* service_ = nullptr;
  Plan input_;
  Plan output_;
};

// Whether a package's group is, or lies in, the schema's group of that name. "secret/small/edge"
// lies in "small" and in "secret/small".
bool LiesIn(absl::string_view group, absl::string_view name);

// `file` and all that it imports, each after its imports.
std::vector<const google::protobuf::FileDescriptor*> WithImports(
    const google::protobuf::FileDescriptor& file);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_SCHEMA_H_
