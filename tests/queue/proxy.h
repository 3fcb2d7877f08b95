#ifndef JUIZ_TESTS_QUEUE_PROXY_H_
#define JUIZ_TESTS_QUEUE_PROXY_H_

#include <atomic>
#include <filesystem>
#include <thread>

#include "services/base/fd.h"

namespace juiz {

// Carries connections from one Unix socket to another, as a network that can be cut.
class Proxy {
 public:
  Proxy(const std::filesystem::path& from, std::filesystem::path to);

  // While it is cut, nothing passes and nothing is closed. What was under way is lost.
  void SetCut(bool cut) { cut_ = cut; }

 private:
  void Carry(const std::stop_token& stop);

  const std::filesystem::path to_;
  const Fd listener_;
  std::atomic<bool> cut_ = false;
  std::jthread thread_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_QUEUE_PROXY_H_
