// Protobuf's own reading and writing of an input: the judge of ours.

#ifndef JUIZ_TESTS_SCHEMA_MESSAGES_H_
#define JUIZ_TESTS_SCHEMA_MESSAGES_H_

#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "services/schema/schema.h"

namespace juiz::schema {

// The schema must outlive it.
class Messages {
 public:
  explicit Messages(const Schema& schema)
      : message_(factory_.GetPrototype(schema.input().root->descriptor)->New()) {}

  // From protobuf's text format.
  std::string Serialize(const std::string& text) {
    if (!google::protobuf::TextFormat::ParseFromString(text, message_.get())) {
      throw std::runtime_error("not a message: " + text);
    }
    return message_->SerializeAsString();
  }

  // Equal for two byte strings that mean the same.
  std::string Describe(const std::string& wire) {
    if (!message_->ParseFromString(wire)) throw std::runtime_error("malformed bytes");
    return message_->ShortDebugString();
  }

 private:
  google::protobuf::DynamicMessageFactory factory_;
  std::unique_ptr<google::protobuf::Message> message_;
};

}  // namespace juiz::schema

#endif  // JUIZ_TESTS_SCHEMA_MESSAGES_H_
