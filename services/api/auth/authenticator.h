#ifndef JUIZ_SERVICES_API_AUTH_AUTHENTICATOR_H_
#define JUIZ_SERVICES_API_AUTH_AUTHENTICATOR_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/caller.h"
#include "services/base/loop.h"
#include "services/store/database.h"

namespace juiz {

// The token in the value of an Authorization header, or nothing.
absl::string_view BearerToken(absl::string_view header);

// An Authenticator tells every API who holds a token. It never waits, since it answers from a copy
// of the tokens, which it renews twice a second while the store can be reached. Thread-safe.
//
// Until a store has had a token, everybody is an admin.
class Authenticator {
 public:
  // Fails if the tokens cannot be read. `database` must outlive it.
  static absl::StatusOr<std::unique_ptr<Authenticator>> Open(Database& database);

  bool asks_for_tokens() const;

  // UNAUTHENTICATED unless the token is good, and PERMISSION_DENIED if it is not of `role` or
  // above.
  absl::StatusOr<Caller> Admit(absl::string_view token, Role role) const;

 private:
  explicit Authenticator(Database& database) : database_(database) {}

  absl::Status Refresh();

  Database& database_;

  mutable std::mutex mutex_;
  bool asks_for_tokens_ = false;
  std::map<std::string, Caller> callers_;  // By the digests of their tokens.

  std::unique_ptr<Loop> loop_;
  std::shared_ptr<void> listening_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_AUTH_AUTHENTICATOR_H_
