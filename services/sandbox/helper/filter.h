// The system call filter. The helper loads it on itself, once, and every program inherits it.
//
// The few calls that only the helper may make pass if their sixth argument, which none of them
// uses, is a random 64-bit key. The key is gone from a process once it has executed a program. That
// saves compiling a second filter for each run.

#ifndef JUIZ_SERVICES_SANDBOX_HELPER_FILTER_H_
#define JUIZ_SERVICES_SANDBOX_HELPER_FILTER_H_

#include <seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <initializer_list>

namespace juiz::helper {

// Loads the rules that suit every way of confining, and those that `add_rules` adds. The former
// allow no call that names another process, or that changes a file's mode, owner or times.
//
// With `has_listener` they do allow the calls of Sockets::Rules, and prlimit on any process. The
// filter of a CallListener must then be loaded already, and deal with those.
void LoadFilter(bool has_listener, void (*add_rules)(scmp_filter_ctx filter));

void AddRule(scmp_filter_ctx filter, uint32_t action, int call,
             std::initializer_list<scmp_arg_cmp> conditions = {});
void AllowKeyed(scmp_filter_ctx filter, int call);

inline scmp_arg_cmp IntIs(unsigned argument, uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, value};
}

uint64_t FilterKey();

// Makes one of the helper's own calls.
template <typename A, typename B = long, typename C = long, typename D = long, typename E = long>
long KeyedCall(long number, A a, B b = 0, C c = 0, D d = 0, E e = 0) {
  return syscall(number, a, b, c, d, e, FilterKey());
}

}  // namespace juiz::helper

#endif  // JUIZ_SERVICES_SANDBOX_HELPER_FILTER_H_
