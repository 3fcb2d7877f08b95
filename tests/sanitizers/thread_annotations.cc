// The system's Abseil and gRPC are not built with ThreadSanitizer, so it cannot see them order one
// thread after another. Each function here stands in front of theirs, and tells it of the order
// that the library promises: for one mutex, or from an operation's start to its own completion.

#include <dlfcn.h>
#include <grpc/grpc.h>
#include <grpcpp/support/server_callback.h>
#include <sanitizer/tsan_interface.h>

#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"

namespace {

// The library's definition of the function that calls this.
template <typename Function>
[[gnu::noinline]] Function* Hidden() {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, caller.dli_sname));
}

// For the length of a wait, in which the library lets go of the mutex.
auto Released(absl::Mutex* mutex) {
  __tsan_release(mutex);
  return absl::Cleanup([mutex] { __tsan_acquire(mutex); });
}

// The library tests a condition with the mutex held, on any thread.
auto Guarded(absl::Mutex* mutex, const absl::Condition& condition) {
  return [mutex, &condition] {
    __tsan_acquire(mutex);
    const absl::Cleanup release = [mutex] { __tsan_release(mutex); };
    return condition.Eval();
  };
}

grpc_event Completed(const grpc_event& event) {
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}

}  // namespace

void absl::Mutex::Lock() {
  static const auto lock = Hidden<void(Mutex*)>();
  lock(this);
  __tsan_acquire(this);
}

bool absl::Mutex::TryLock() {
  static const auto try_lock = Hidden<bool(Mutex*)>();
  const bool locked = try_lock(this);
  if (locked) __tsan_acquire(this);
  return locked;
}

void absl::Mutex::Unlock() {
  static const auto unlock = Hidden<void(Mutex*)>();
  __tsan_release(this);
  unlock(this);
}

bool absl::Mutex::AwaitWithTimeout(const Condition& cond, Duration timeout) {
  static const auto await = Hidden<bool(Mutex*, const Condition&, Duration)>();
  const auto released = Released(this);
  const auto holds = Guarded(this, cond);
  return await(this, Condition(&holds), timeout);
}

void absl::Mutex::LockWhen(const Condition& cond) {
  static const auto lock_when = Hidden<void(Mutex*, const Condition&)>();
  const auto holds = Guarded(this, cond);
  lock_when(this, Condition(&holds));
  __tsan_acquire(this);
}

void absl::Notification::Notify() {
  static const auto notify = Hidden<void(Notification*)>();
  __tsan_release(&notified_yet_);
  notify(this);
}

void absl::Notification::WaitForNotification() const {
  static const auto wait = Hidden<void(const Notification*)>();
  wait(this);
  __tsan_acquire(const_cast<std::atomic<bool>*>(&notified_yet_));
}

bool absl::Notification::WaitForNotificationWithTimeout(Duration timeout) const {
  static const auto wait = Hidden<bool(const Notification*, Duration)>();
  const bool notified = wait(this, timeout);
  if (notified) __tsan_acquire(const_cast<std::atomic<bool>*>(&notified_yet_));
  return notified;
}

void absl::CondVar::Wait(Mutex* mu) {
  static const auto wait = Hidden<void(CondVar*, Mutex*)>();
  const auto released = Released(mu);
  wait(this, mu);
}

bool absl::CondVar::WaitWithTimeout(Mutex* mu, Duration timeout) {
  static const auto wait = Hidden<bool(CondVar*, Mutex*, Duration)>();
  const auto released = Released(mu);
  return wait(this, mu, timeout);
}

bool absl::CondVar::WaitWithDeadline(Mutex* mu, Time deadline) {
  static const auto wait = Hidden<bool(CondVar*, Mutex*, Time)>();
  const auto released = Released(mu);
  return wait(this, mu, deadline);
}

// These two follow a countdown whose last step may be the library's own.
void grpc::internal::ServerCallbackCall::ScheduleOnDone(bool inline_ondone) {
  static const auto schedule = Hidden<void(ServerCallbackCall*, bool)>();
  __tsan_acquire(&callbacks_outstanding_);
  schedule(this, inline_ondone);
}

void grpc::internal::ServerCallbackCall::CallOnCancel(ServerReactor* reactor) {
  static const auto call = Hidden<void(ServerCallbackCall*, ServerReactor*)>();
  __tsan_acquire(&on_cancel_conditions_remaining_);
  call(this, reactor);
}

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static const auto start = Hidden<decltype(grpc_call_start_batch)>();
  __tsan_release(tag);
  return start(call, ops, nops, tag, reserved);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline,
                                      void* reserved) {
  static const auto next = Hidden<decltype(grpc_completion_queue_next)>();
  return Completed(next(cq, deadline, reserved));
}

grpc_event grpc_completion_queue_pluck(grpc_completion_queue* cq, void* tag, gpr_timespec deadline,
                                       void* reserved) {
  static const auto pluck = Hidden<decltype(grpc_completion_queue_pluck)>();
  return Completed(pluck(cq, tag, deadline, reserved));
}

// What those libraries do to memory through libc is ordered by atomics of their own. The private
// server ends without joining its threads.
extern "C" const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1 report_thread_leaks=0";
}
