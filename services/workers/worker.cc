#include "services/workers/worker.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/base/text.h"

namespace juiz {

void WorkerStatus::Report(const std::string& part, const absl::Status& trouble) {
  const std::lock_guard lock(mutex_);
  const bool was_well = IsWell();
  const bool is_known = std::ranges::any_of(
      parts_, [&](const auto& other) { return other.second.message() == trouble.message(); });
  parts_[part] = trouble;
  if (!trouble.ok() && !is_known) spdlog::error("{}: {}", platform_, Printable(trouble.message()));
  if (!was_well && IsWell()) spdlog::info("{}: connected", platform_);
}

absl::Status WorkerStatus::Check() const {
  const std::lock_guard lock(mutex_);
  if (IsWell()) return absl::OkStatus();
  return absl::UnavailableError("the worker cannot judge for " + platform_);
}

bool WorkerStatus::IsWell() const {
  return !parts_.empty() &&
         std::ranges::all_of(parts_, [](const auto& part) { return part.second.ok(); });
}

}  // namespace juiz
