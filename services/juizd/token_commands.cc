#include <iostream>

#include "absl/strings/str_format.h"
#include "services/api/auth/issuer.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/juizd/commands.h"
#include "services/juizd/stores.h"

namespace juiz {
namespace {

Feedback FeedbackNamed(const std::string& name) {
  if (name == "full") return Feedback::kFull;
  return name == "rounded" ? Feedback::kRounded : Feedback::kVerdict;
}

const char* NameOfFeedback(Feedback feedback) {
  if (feedback == Feedback::kFull) return "full";
  return feedback == Feedback::kRounded ? "rounded" : "verdict";
}

}  // namespace

absl::Status ManageTokens(const Flags& flags) {
  JUIZ_ASSIGN_OR_RETURN(const Stores stores, OpenStores(flags));
  Database& database = *stores.database;
  // A mistyped folder would otherwise pass for the server's.
  std::cerr << "the store: " << (flags.database.empty() ? Printable(flags.data) : "PostgreSQL")
            << '\n';
  if (flags.command == Flags::Command::kAddToken) {
    const Role role = flags.role == "admin" ? Role::kAdmin : Role::kSubmitter;
    JUIZ_ASSIGN_OR_RETURN(
        const std::string token,
        IssueToken(database, {flags.token_name, role, FeedbackNamed(flags.feedback)}));
    std::cout << token << '\n';
  } else if (flags.command == Flags::Command::kRevokeToken) {
    JUIZ_ASSIGN_OR_RETURN(const int count, RevokeTokens(database, flags.token_name));
    std::cout << "revoked " << count << '\n';
  } else {
    JUIZ_ASSIGN_OR_RETURN(const std::vector<StoredToken> tokens, ReadTokens(database));
    if (tokens.empty()) std::cout << "no tokens, so every caller is an admin\n";
    for (const StoredToken& token : tokens) {
      std::cout << absl::StrFormat(
          "%s  %s  %-9s  %s%s  feedback: %s\n", IdOf(token),
          absl::FormatTime("%Y-%m-%d", token.created, absl::LocalTimeZone()),
          token.caller.is_admin() ? "admin" : "submitter", token.caller.name,
          token.revoked ? "  (revoked)" : "", NameOfFeedback(token.caller.feedback));
    }
  }
  return std::cout.flush() ? absl::OkStatus()
                           : absl::InvalidArgumentError("cannot write the result");
}

}  // namespace juiz
