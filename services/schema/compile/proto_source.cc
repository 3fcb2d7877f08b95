#include "services/schema/compile/proto_source.h"

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "juiz/v1/options.pb.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/schema/error_collector.h"

namespace juiz::schema {
namespace {

namespace pb = google::protobuf;

constexpr int64_t kMaxSource = kMiB;
// Protobuf's parser recurses with no limit of its own.
constexpr int kMaxNesting = 64;
// Protobuf keeps the full name of a scope with each thing in it.
constexpr size_t kMaxFullName = 1024;
// It compares each reserved or extension range with every other.
constexpr int kMaxRanges = 1000;

// Keeps the first fault. Lines and columns come to it counted from 0.
class Faults final : public pb::io::ErrorCollector, public pb::DescriptorPool::ErrorCollector {
 public:
  explicit Faults(const std::string& name) : name_(name) {}

  absl::Status At(int line, int column, absl::string_view message) {
    status.Update(absl::InvalidArgumentError(absl::StrCat(name_, ":", std::max(line, 0) + 1, ":",
                                                          column + 1, ": ", Printable(message))));
    return status;
  }

  void JUIZ_RECORD_ERROR(int line, pb::io::ColumnNumber column, ErrorText message) override {
    At(line, column, message).IgnoreError();
  }

  void JUIZ_RECORD_ERROR(ErrorText, ErrorText element, const pb::Message* descriptor,
                         ErrorLocation location, ErrorText message) override {
    int line = 0;
    int column = 0;
    if (location == IMPORT) {
      locations.FindImport(descriptor, element, &line, &column);
      JUIZ_RECORD_ERROR(line, column,
                        "a schema can import only \"juiz/v1/options.proto\", and only once");
      return;
    }
    if (!locations.Find(descriptor, location, &line, &column))
      locations.Find(descriptor, NAME, &line, &column);
    JUIZ_RECORD_ERROR(line, column, message);
  }

  pb::compiler::SourceLocationTable locations;
  absl::Status status;

 private:
  const std::string& name_;
};

absl::Status Parse(const std::string& text, Faults& faults, pb::FileDescriptorProto& file) {
  const auto size = static_cast<int>(text.size());
  pb::io::ArrayInputStream first_reading(text.data(), size);
  pb::io::Tokenizer tokens(&first_reading, &faults);
  for (int depth = 0, dots = 0; tokens.Next();) {
    const pb::io::Tokenizer::Token& token = tokens.current();
    depth += (token.text == "{" || token.text == "<") -
             (depth > 0 && (token.text == "}" || token.text == ">"));
    if (depth > kMaxNesting) return faults.At(token.line, token.column, "braces nest over 64 deep");
    // The parts of an option's name nest as braces do.
    dots = token.text == "=" || token.text == ";" ? 0 : dots + (token.text == ".");
    if (dots > kMaxNesting) return faults.At(token.line, token.column, "a name has over 64 dots");
  }
  faults.status = absl::OkStatus();  // The parser meets the same faults, in order with its own.

  pb::io::ArrayInputStream stream(text.data(), size);
  pb::io::Tokenizer tokenizer(&stream, &faults);
  pb::compiler::Parser parser;
  parser.RecordErrorsTo(&faults);
  parser.RecordSourceLocationsTo(&faults.locations);
  parser.SetRequireSyntaxIdentifier(true);
  return parser.Parse(&tokenizer, &file) ? faults.status
                                         : faults.At(0, 0, "this is not a .proto file");
}

// Refuses what would take protobuf long to build. `scope` is a file or a message, and `name_size`
// is the length of its full name.
template <typename Scope, typename Messages>
absl::Status CheckScope(const Scope& scope, const Messages& messages, size_t name_size, int& ranges,
                        Faults& faults) {
  const auto check = [&](const auto& part) {
    int line = 0;
    int column = 0;
    faults.locations.Find(&part, Faults::NAME, &line, &column);
    if (name_size + part.name().size() > kMaxFullName) {
      return faults.At(line, column, "a full name is over 1,024 bytes long");
    }
    return ranges > kMaxRanges
               ? faults.At(line, column, "there are over 1,000 reserved and extension ranges")
               : absl::OkStatus();
  };
  for (const pb::EnumDescriptorProto& type : scope.enum_type()) {
    ranges += type.reserved_range_size();
    JUIZ_RETURN_IF_ERROR(check(type));
  }
  if constexpr (std::is_same_v<Scope, pb::FileDescriptorProto>) {
    for (const auto& service : scope.service()) JUIZ_RETURN_IF_ERROR(check(service));
  }
  for (const pb::DescriptorProto& message : messages) {
    ranges += message.reserved_range_size() + message.extension_range_size();
    JUIZ_RETURN_IF_ERROR(check(message));
    JUIZ_RETURN_IF_ERROR(CheckScope(message, message.nested_type(),
                                    name_size + message.name().size() + 1, ranges, faults));
  }
  return absl::OkStatus();
}

absl::Status AddService(Faults& faults, pb::FileDescriptorProto& file) {
  const auto has = [&](const std::string& name) {
    return std::ranges::count(file.message_type(), name, &pb::DescriptorProto::name) > 0;
  };
  if (!has("Input")) return faults.At(0, 0, "there is no message named Input");
  if (!has("Output")) file.add_message_type()->set_name("Output");
  pb::ServiceDescriptorProto& service = *file.add_service();
  service.set_name("Solver");
  pb::MethodDescriptorProto& solve = *service.add_method();
  solve.set_name("Solve");
  solve.set_input_type("Input");
  solve.set_output_type("Output");
  return absl::OkStatus();
}

// Places an error of the schema's at the element at fault, or at its option if that stands within.
absl::Status PlaceError(const absl::Status& error, const pb::DescriptorPool& pool,
                        absl::string_view text, Faults& faults) {
  const std::string element = FactOf(error, kElementKey);
  const std::string why = FactOf(error, kFaultKey);
  const std::string option = FactOf(error, kOptionKey);
  pb::SourceLocation where = {};
  const auto find = [&](const auto* descriptor) {
    if (descriptor != nullptr) std::ignore = descriptor->GetSourceLocation(&where);
    return descriptor != nullptr;
  };
  if (!find(pool.FindFieldByName(element)) && !find(pool.FindMessageTypeByName(element)) &&
      !find(pool.FindServiceByName(element))) {
    return faults.At(0, 0, why.empty() ? error.message() : why);
  }
  const std::string message = absl::StrCat(element.substr(element.rfind('.') + 1), ": ", why);
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  for (int line = where.start_line; !option.empty() && line <= where.end_line; ++line) {
    const size_t column = lines[line].find(absl::StrCat("\"", option, "\""),
                                           line == where.start_line ? where.start_column : 0);
    if (column != absl::string_view::npos)
      return faults.At(line, static_cast<int>(column), message);
  }
  return faults.At(where.start_line, where.start_column, message);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Schema>> CompileProto(const std::string& name,
                                                           absl::string_view text,
                                                           const std::string& default_package) {
  Faults faults(name);
  if (std::ssize(text) > kMaxSource) return faults.At(0, 0, "the file is over 1 MiB long");
  // Protobuf counts a tab as up to eight columns, and editors as one.
  const std::string source =
      absl::StrReplaceAll(absl::StripPrefix(text, kByteOrderMark), {{"\t", " "}});
  if (absl::StrContains(source, '\0')) {
    return faults.At(0, 0, "the file holds zero bytes, as UTF-16 does; save it as UTF-8");
  }
  pb::FileDescriptorProto file;
  JUIZ_RETURN_IF_ERROR(Parse(source, faults, file));
  file.set_name(name);
  if (!file.has_package() && !default_package.empty()) file.set_package(default_package);
  if (file.service().empty()) JUIZ_RETURN_IF_ERROR(AddService(faults, file));
  int ranges = 0;
  JUIZ_RETURN_IF_ERROR(
      CheckScope(file, file.message_type(), file.package().size() + 1, ranges, faults));
  if (file.service_size() > 1) {
    faults.JUIZ_RECORD_ERROR(name, "", &file.service(1), Faults::NAME,
                             "a schema has at most one service");
    return faults.status;
  }

  pb::DescriptorPool pool;
  pb::FileDescriptorSet files;
  for (const pb::FileDescriptor* imported : WithImports(*v1::Rule::descriptor()->file())) {
    imported->CopyTo(files.add_file());
    pool.BuildFile(*files.file().rbegin());
  }
  const pb::FileDescriptor* built = pool.BuildFileCollectingErrors(file, &faults);
  if (built == nullptr) return faults.status;
  built->CopyTo(files.add_file());
  auto schema =
      Schema::Load(files.SerializeAsString(), std::string(built->service(0)->full_name()));
  if (!schema.ok()) return PlaceError(schema.status(), pool, source, faults);
  return schema;
}

}  // namespace juiz::schema
