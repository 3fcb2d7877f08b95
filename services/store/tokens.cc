#include "services/store/tokens.h"

#include "services/base/status.h"

namespace juiz {

absl::StatusOr<std::vector<StoredToken>> ReadTokens(Database& database) {
  std::vector<StoredToken> tokens;
  JUIZ_RETURN_IF_ERROR(database.Read([&](Sql& sql) {
    return sql.Run(
        "SELECT digest, name, role, created_at, revoked, feedback FROM tokens ORDER BY created_at, "
        "digest",
        {}, [&](const Row& row) {
          tokens.push_back({row.Bytes(0),
                            {row.Bytes(1), static_cast<Role>(row.Integer(2)),
                             static_cast<Feedback>(row.Integer(5))},
                            absl::FromUnixMillis(row.Integer(3)),
                            row.Integer(4) != 0});
        });
  }));
  return tokens;
}

absl::Status AddToken(Database& database, const std::string& digest, const Caller& caller) {
  return database.Write([&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Run("INSERT INTO tokens VALUES (?1, ?2, ?3, {now}, 0, ?4)",
                                 {digest, caller.name, static_cast<int64_t>(caller.role),
                                  static_cast<int64_t>(caller.feedback)}));
    return sql.Notify(kTokensChanged);
  });
}

absl::Status RevokeToken(Database& database, const std::string& digest) {
  return database.Write([&](Sql& sql) {
    JUIZ_RETURN_IF_ERROR(sql.Run("UPDATE tokens SET revoked = 1 WHERE digest = ?1", {digest}));
    return sql.Notify(kTokensChanged);
  });
}

}  // namespace juiz
