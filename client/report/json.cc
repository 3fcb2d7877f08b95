#include "client/report/json.h"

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

Json FromDouble(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? Json(static_cast<int64_t>(value)) : Json(value);
}

// `index` is negative outside a list.
Json ToJson(const pb::Message& message, const pb::FieldDescriptor* field, int index) {
  using Field = pb::FieldDescriptor;
  using In = pb::Reflection;
  const In& in = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (in.*single)(message, field) : (in.*repeated)(message, field, index);
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return ToJson(index < 0 ? in.GetMessage(message, field)
                              : in.GetRepeatedMessage(message, field, index));
    case Field::CPPTYPE_STRING: {
      const std::string bytes = get(&In::GetString, &In::GetRepeatedString);
      return field->name() == "descriptors" ? absl::Base64Escape(bytes) : bytes;
    }
    case Field::CPPTYPE_ENUM: {
      const int number = get(&In::GetEnumValue, &In::GetRepeatedEnumValue);
      // A newer server may know more values.
      const pb::EnumValueDescriptor* value = field->enum_type()->FindValueByNumber(number);
      return value == nullptr ? Json(number) : Json(value->name());
    }
    case Field::CPPTYPE_BOOL:
      return get(&In::GetBool, &In::GetRepeatedBool);
    case Field::CPPTYPE_INT32:
      return get(&In::GetInt32, &In::GetRepeatedInt32);
    case Field::CPPTYPE_UINT32:
      return get(&In::GetUInt32, &In::GetRepeatedUInt32);
    case Field::CPPTYPE_INT64:
      return std::to_string(get(&In::GetInt64, &In::GetRepeatedInt64));
    case Field::CPPTYPE_UINT64:
      return std::to_string(get(&In::GetUInt64, &In::GetRepeatedUInt64));
    case Field::CPPTYPE_FLOAT:
      return FromDouble(get(&In::GetFloat, &In::GetRepeatedFloat));
    case Field::CPPTYPE_DOUBLE:
      return FromDouble(get(&In::GetDouble, &In::GetRepeatedDouble));
  }
  return nullptr;
}

Json ToJson(const pb::Message& message) {
  if (message.GetDescriptor() == pb::Timestamp::descriptor()) {
    return pb::util::TimeUtil::ToString(static_cast<const pb::Timestamp&>(message));
  }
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
