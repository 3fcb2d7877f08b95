#ifndef JUIZ_CLIENT_TRANSFER_TEST_SENDER_H_
#define JUIZ_CLIENT_TRANSFER_TEST_SENDER_H_

#include <vector>

#include "client/connection.h"
#include "services/testset/testset.h"

namespace juiz::client {

// Refuses, before anything runs, tests that are past the API's limits on groups.
absl::Status CheckSendable(const std::vector<TestFiles>& tests);

// Reads the tests as it goes, and sends the small ones in batches and the large ones in chunks.
// A test that cannot be opened goes as a fault, and makes the result false. `Request` is
// EvaluateRequest or ValidateRequest.
template <typename Request>
absl::StatusOr<bool> SendTests(const std::vector<TestFiles>& tests, Send<Request> send,
                               const Cancellation& cancellation);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_TRANSFER_TEST_SENDER_H_
