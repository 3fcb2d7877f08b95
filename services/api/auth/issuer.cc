#include "services/api/auth/issuer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/base/digest.h"
#include "services/base/random.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// Too many to guess, so a plain digest is as good as a slow one.
constexpr size_t kSecretBytes = 32;
constexpr size_t kIdDigits = 12;
constexpr size_t kLongestName = 64;

}  // namespace

std::string IdOf(const StoredToken& token) { return token.digest.substr(0, kIdDigits); }

absl::StatusOr<std::string> IssueToken(Database& database, const Caller& caller) {
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_.@", c);
  };
  if (caller.name.empty() || caller.name.size() > kLongestName ||
      !std::ranges::all_of(caller.name, is_allowed)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a name has 1 to ", kLongestName, " of these: letters, digits, - _ . @"));
  }
  if (caller.is_admin() && caller.feedback != Feedback::kFull)
    return absl::InvalidArgumentError(
        "an admin can read the tests, so its feedback is always full");
  std::string token = "juiz_" + RandomHex(kSecretBytes);
  JUIZ_RETURN_IF_ERROR(AddToken(database, Digest(token), caller));
  return token;
}

absl::StatusOr<int> RevokeTokens(Database& database, const std::string& id_or_name) {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<StoredToken> tokens, ReadTokens(database));
  int count = 0;
  for (const StoredToken& token : tokens) {
    if (token.revoked || (IdOf(token) != id_or_name && token.caller.name != id_or_name)) continue;
    JUIZ_RETURN_IF_ERROR(RevokeToken(database, token.digest));
    ++count;
  }
  if (count > 0) return count;
  return absl::NotFoundError(absl::StrCat("no token in use has the id or name ", Quoted(id_or_name),
                                          "; `juizd token list` shows them"));
}

}  // namespace juiz
