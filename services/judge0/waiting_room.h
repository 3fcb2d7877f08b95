#ifndef JUIZ_SERVICES_JUDGE0_WAITING_ROOM_H_
#define JUIZ_SERVICES_JUDGE0_WAITING_ROOM_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace juiz::judge0 {

// Counts the calls that wait for a verdict, each of which holds a connection. Thread-safe.
class WaitingRoom {
 public:
  // Well under the number of connections.
  static constexpr int kSeats = 512;
  // Once those are taken, a caller that has few may still have one of these.
  static constexpr int kSpareSeats = 128;
  static constexpr int kFew = 16;

  // The seat is kept for as long as the result lives. Null if there is none.
  std::shared_ptr<void> Take(const std::string& caller) {
    const std::lock_guard lock(mutex_);
    int& own = by_caller_[caller];
    if (taken_ >= kSeats + (own < kFew ? kSpareSeats : 0)) return nullptr;
    ++taken_;
    ++own;
    return std::shared_ptr<int>(&own, [this](int* count) {
      const std::lock_guard leaving(mutex_);
      --taken_;
      --*count;
    });
  }

 private:
  std::mutex mutex_;
  int taken_ = 0;
  std::map<std::string, int> by_caller_;
};

}  // namespace juiz::judge0

#endif  // JUIZ_SERVICES_JUDGE0_WAITING_ROOM_H_
