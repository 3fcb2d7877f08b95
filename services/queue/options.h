#ifndef JUIZ_SERVICES_QUEUE_OPTIONS_H_
#define JUIZ_SERVICES_QUEUE_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "juiz/v1/judge.pb.h"
#include "services/base/clock.h"
#include "services/base/units.h"

namespace juiz {

struct QueueOptions {
  // How long a silent node keeps its submissions, and still counts as running.
  absl::Duration lease = absl::Seconds(15);
  // How long a submission waits while no node can judge it.
  absl::Duration expiry = absl::Hours(1);
  // How long a submission is kept once it has ended.
  absl::Duration retention = absl::InfiniteDuration();
  // The most live submissions that one caller may have waiting.
  int64_t caller_limit = 100'000;
  // The most bytes that one caller's submissions of the last 24 hours may take, or zero for no
  // limit.
  int64_t storage_limit = 10 * kGiB;
  // Whether a submission may bring a test of its own.
  bool own_tests = true;
  // Whether an own test may give the compiler options.
  bool compiler_options = false;
  // A private server judges only the submissions that it is asked to watch, and no other node knows
  // of it.
  bool is_private = false;
  // Gives INVALID_ARGUMENT for a URL that may not be called. If it is not set, no URL may be.
  std::function<absl::Status(const std::string&)> check_webhook;

  // For the metrics: how long a live submission had waited when this node claimed it, and each
  // final verdict that this node stored.
  std::function<void(absl::Duration)> on_claim = [](absl::Duration) {};
  std::function<void(v1::Verdict, const v1::CompileResult&)> on_verdict = [](auto, const auto&) {};

  // Times expiry, sweeps and caches. Leases and the ages of submissions go by the database's clock.
  Clock clock = SteadyNow;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_OPTIONS_H_
