#include "client/json.h"

#include <google/protobuf/util/time_util.h>

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"

namespace juiz::client {
namespace {

namespace pb = google::protobuf;
using Json = nlohmann::ordered_json;

Json ToJson(const pb::Message& message);

// `index` is negative outside a list. Only the types that the API has are here.
Json ToJson(const pb::Message& message, const pb::FieldDescriptor* field, int index) {
  const pb::Reflection& in = *message.GetReflection();
  switch (field->cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_MESSAGE:
      if (field->message_type() == pb::Timestamp::descriptor()) {
        return pb::util::TimeUtil::ToString(
            static_cast<const pb::Timestamp&>(in.GetMessage(message, field)));
      }
      return ToJson(index < 0 ? in.GetMessage(message, field)
                              : in.GetRepeatedMessage(message, field, index));
    case pb::FieldDescriptor::CPPTYPE_STRING: {
      const std::string bytes =
          index < 0 ? in.GetString(message, field) : in.GetRepeatedString(message, field, index);
      return field->name() == "descriptors" ? absl::Base64Escape(bytes) : bytes;
    }
    case pb::FieldDescriptor::CPPTYPE_ENUM:
      return (index < 0 ? in.GetEnum(message, field) : in.GetRepeatedEnum(message, field, index))
          ->name();
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      return in.GetBool(message, field);
    case pb::FieldDescriptor::CPPTYPE_INT32:
      return in.GetInt32(message, field);
    case pb::FieldDescriptor::CPPTYPE_UINT32:
      return in.GetUInt32(message, field);
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      return std::to_string(in.GetUInt64(message, field));
    case pb::FieldDescriptor::CPPTYPE_DOUBLE: {
      const double value =
          index < 0 ? in.GetDouble(message, field) : in.GetRepeatedDouble(message, field, index);
      const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
      return whole ? Json(static_cast<int64_t>(value)) : Json(value);
    }
    default:
      return nullptr;
  }
}

Json ToJson(const pb::Message& message) {
  const pb::Reflection& in = *message.GetReflection();
  Json object = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->is_repeated()) {
      Json& list = object[field->json_name()] = Json::array();
      for (int j = 0; j < in.FieldSize(message, field); ++j)
        list.push_back(ToJson(message, field, j));
    } else if (!field->has_presence() || in.HasField(message, field)) {
      object[field->json_name()] = ToJson(message, field, -1);
    }
  }
  return object;
}

}  // namespace

void PrintJson(const pb::Message& message) {
  std::cout << ToJson(message).dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace juiz::client
