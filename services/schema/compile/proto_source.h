// Schemas from the text of a .proto file, with no protoc and no build.

#ifndef JUIZ_SERVICES_SCHEMA_COMPILE_PROTO_SOURCE_H_
#define JUIZ_SERVICES_SCHEMA_COMPILE_PROTO_SOURCE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/schema/schema.h"

namespace juiz::schema {

// Compiles a file of up to 1 MiB that imports nothing but juiz/v1/options.proto. A byte-order mark
// and CRLF change nothing. `name` is the file's name in errors and in the descriptors, and
// `default_package` is its package if it states none.
//
// A file with one service is read as a plugin's is. A file with none needs a message named Input,
// and is given `service Solver { rpc Solve(Input) returns (Output); }`, with an empty Output if it
// has none. Either way, Schema::Load(schema.Descriptors(), schema.service().full_name()) gives the
// same schema again.
//
// INVALID_ARGUMENT is "<name>:<line>:<column>: <what is wrong>", for the first fault of syntax,
// layout or rules.
absl::StatusOr<std::shared_ptr<const Schema>> CompileProto(const std::string& name,
                                                           absl::string_view text,
                                                           const std::string& default_package = "");

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPILE_PROTO_SOURCE_H_
