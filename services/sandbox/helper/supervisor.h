#ifndef JUIZ_SERVICES_SANDBOX_HELPER_SUPERVISOR_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_SUPERVISOR_H_

#include "services/sandbox/protocol.h"

namespace juiz::helper {

// Confines this process, which must be the first of its PID namespace, and then runs the library's
// commands one by one until it hangs up.
[[noreturn]] void Supervise(const protocol::Setup& setup, protocol::Inbox& inbox);

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_SUPERVISOR_H_
