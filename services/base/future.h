#ifndef JUIZ_SERVICES_BASE_FUTURE_H_
#define JUIZ_SERVICES_BASE_FUTURE_H_

#include <future>
#include <memory>
#include <utility>

namespace juiz {

// For a thread that may wait, from a call that answers through a callback. `start` is given the
// callback, which is to be called once, from any thread, and may outlive the result.
template <typename Result, typename Start>
std::future<Result> Ask(Start start) {
  const auto promise = std::make_shared<std::promise<Result>>();
  std::future<Result> result = promise->get_future();
  start([promise](Result value) { promise->set_value(std::move(value)); });
  return result;
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_FUTURE_H_
