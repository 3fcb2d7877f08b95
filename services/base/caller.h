#ifndef JUIZ_SERVICES_BASE_CALLER_H_
#define JUIZ_SERVICES_BASE_CALLER_H_

#include <string>

namespace juiz {

// These numbers are stored.
enum class Role { kSubmitter = 1, kAdmin = 2 };

// Whom a request comes from. On a server with no tokens, that is an admin with no name.
struct Caller {
  std::string name;
  Role role = Role::kSubmitter;

  bool is_admin() const { return role == Role::kAdmin; }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CALLER_H_
