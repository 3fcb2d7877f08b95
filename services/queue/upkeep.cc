#include "services/queue/upkeep.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/events.h"
#include "services/store/leases.h"
#include "services/store/output_pieces.h"
#include "services/store/submission_writer.h"

namespace juiz {
namespace {

// The first two crashes may be another submission's fault. After those, it is judged alone.
constexpr int64_t kMostCrashes = 5;
constexpr int64_t kBatchSize = 200;
constexpr absl::Duration kLongestSweepPeriod = absl::Minutes(1);

}  // namespace

Upkeep::Upkeep(Database& database, Abilities* abilities, const QueueOptions& options,
               std::string node)
    : database_(database),
      abilities_(abilities),
      options_(options),
      node_(std::move(node)),
      last_failure_(Announce()),
      loop_([this] { return Step(); }) {}

Upkeep::~Upkeep() {
  loop_.Stop();
  if (abilities_ == nullptr || !last_failure_.ok()) return;
  // If this fails, the node's lease runs out.
  database_.Write([this](Sql& sql) { return WithdrawNode(sql, node_); }).IgnoreError();
}

absl::Status Upkeep::Announce() {
  if (abilities_ == nullptr || options_.clock() < next_announcement_) return absl::OkStatus();
  const AbilitySet abilities = abilities_->Current();
  JUIZ_RETURN_IF_ERROR(database_.Write(
      [&](Sql& sql) { return AnnounceNode(sql, node_, abilities, options_.lease); }));
  next_announcement_ = options_.clock() + options_.lease / 5;
  return absl::OkStatus();
}

absl::Duration Upkeep::Step() {
  absl::Status status = Announce();
  // After an outage no lease is reaped for one step, so that the other nodes can renew theirs.
  if (status.ok() && last_failure_.ok()) {
    status = Reap();
    failure_is_logged_ &= !status.ok();
  }
  bool more = false;
  if (status.ok() && !options_.is_private && options_.clock() >= next_sweep_) {
    for (const auto task : {&Upkeep::ExpireBlocked, &Upkeep::DeleteOld}) {
      const absl::StatusOr<bool> left = (this->*task)();
      status.Update(left.status());
      more |= left.value_or(false);
    }
    if (!more) {
      next_sweep_ = options_.clock() +
                    std::min({kLongestSweepPeriod, options_.expiry / 4, options_.retention / 4});
    }
  }
  if (!status.ok() && !std::exchange(failure_is_logged_, true)) {
    spdlog::error("the queue's upkeep failed: {}", Printable(status.message()));
  }
  last_failure_ = status;
  return more ? absl::Milliseconds(10) : std::min(options_.lease / 4, absl::Seconds(1));
}

absl::Status Upkeep::Reap() {
  JUIZ_ASSIGN_OR_RETURN(const std::vector<Lease> reaped,
                        database_.WriteValue(ReapLeases, kMostCrashes));
  for (const Lease& lease : reaped) {
    const bool given_up = lease.crashes >= kMostCrashes;
    LogEvent(given_up ? "given_up" : "lease_ran_out", lease.id,
             {{"attempt", lease.attempt}, {"crashes", lease.crashes}}, /*is_warning=*/true);
    if (given_up) options_.on_verdict(v1::VERDICT_JUDGE_ERROR, {});
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Upkeep::ExpireBlocked() {
  std::map<AbilitySet, std::string> obstacles;
  JUIZ_RETURN_IF_ERROR(database_.Read([&](Sql& sql) -> absl::Status {
    JUIZ_ASSIGN_OR_RETURN(const RunningNodes nodes, RunningNodes::Read(sql));
    JUIZ_ASSIGN_OR_RETURN(const std::vector<AbilitySet> all, ListNeeds(sql));
    for (const AbilitySet& needs : all) {
      if (std::string obstacle = nodes.Obstacle(needs); !obstacle.empty())
        obstacles[needs] = std::move(obstacle);
    }
    return absl::OkStatus();
  }));
  std::erase_if(blocked_since_,
                [&](const auto& entry) { return !obstacles.contains(entry.first); });

  bool more = false;
  for (const auto& blocked : obstacles) {
    const absl::Time since =
        blocked_since_.try_emplace(blocked.first, options_.clock()).first->second;
    if (options_.clock() - since < options_.expiry) continue;
    const std::string error =
        absl::StrCat("it expired after ", absl::FormatDuration(options_.expiry), ": ",
                     blocked.second, "; rejudge it once that is mended");
    JUIZ_ASSIGN_OR_RETURN(
        const std::vector<Lease> expired,
        database_.WriteValue(Expire, blocked.first, options_.expiry, error, kBatchSize));
    for (const Lease& lease : expired) {
      LogEvent(lease.is_rejudge ? "rejudge_dropped" : "expired", lease.id,
               {{"reason", blocked.second}}, /*is_warning=*/true);
      if (!lease.is_rejudge) options_.on_verdict(v1::VERDICT_JUDGE_ERROR, {});
    }
    more |= std::ssize(expired) == kBatchSize;
  }
  return more;
}

absl::StatusOr<bool> Upkeep::DeleteOld() {
  JUIZ_RETURN_IF_ERROR(database_.Write([](Sql& sql) { return ForgetOldBytes(sql); }));
  JUIZ_RETURN_IF_ERROR(database_.Write([](Sql& sql) { return SweepUploads(sql); }));
  if (options_.retention == absl::InfiniteDuration()) return false;
  JUIZ_ASSIGN_OR_RETURN(const int64_t deleted,
                        database_.WriteValue(DeleteOldSubmissions, options_.retention, kBatchSize));
  return deleted == kBatchSize;
}

}  // namespace juiz
