#ifndef JUIZ_CLIENT_STRESS_H_
#define JUIZ_CLIENT_STRESS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "client/commands.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

// Shrinks a test that a solution has just failed, and shows what comes of it. The test is the file
// `input` or, with none, the problem's own of that index.
absl::Status ShrinkFailedTest(Connection& connection, const Arguments& arguments,
                              const v1::EvaluateStart& start, uint32_t index,
                              const std::optional<std::string>& input);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_STRESS_H_
