#ifndef JUIZ_SERVICES_BASE_CALLER_H_
#define JUIZ_SERVICES_BASE_CALLER_H_

#include <string>

namespace juiz {

// These numbers are stored.
enum class Role { kSubmitter = 1, kAdmin = 2 };

// How much a submitter learns of a judgement on a problem's tests. These numbers are stored.
enum class Feedback { kFull = 0, kRounded = 1, kVerdict = 2 };

// Whom a request comes from. On a server with no tokens, that is an admin with no name.
struct Caller {
  std::string name;
  Role role = Role::kSubmitter;
  Feedback feedback = Feedback::kFull;

  bool is_admin() const { return role == Role::kAdmin; }
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_CALLER_H_
