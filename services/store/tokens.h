// The bearer tokens that a store knows. Only their digests are kept.

#ifndef JUIZ_SERVICES_STORE_TOKENS_H_
#define JUIZ_SERVICES_STORE_TOKENS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/base/caller.h"
#include "services/store/database.h"

namespace juiz {

struct StoredToken {
  // Its start is the token's id.
  std::string digest;
  Caller caller;
  absl::Time created;
  bool revoked = false;
};

// What listeners to the database hear.
inline constexpr absl::string_view kTokensChanged = "tokens";

// The oldest first, with the revoked ones.
absl::StatusOr<std::vector<StoredToken>> ReadTokens(Database& database);
absl::Status AddToken(Database& database, const std::string& digest, const Caller& caller);
// Its row stays, so that a store that has had a token never again serves without one.
absl::Status RevokeToken(Database& database, const std::string& digest);

}  // namespace juiz

#endif  // JUIZ_SERVICES_STORE_TOKENS_H_
