#ifndef JUIZ_CLIENT_REPORT_JSON_H_
#define JUIZ_CLIENT_REPORT_JSON_H_

#include <google/protobuf/message.h>

namespace juiz::client {

// Prints one line in protobuf's JSON mapping, defaults included. Unlike protobuf's own printer it
// gives names, outputs and the other bytes as text, with U+FFFD for what is not UTF-8. Of
// the types with a form of their own it knows the one that the API has, Timestamp.
void PrintJson(const google::protobuf::Message& message);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_JSON_H_
