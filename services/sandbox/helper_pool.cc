#include "services/sandbox/helper_pool.h"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "services/base/clock.h"
#include "services/base/shortage.h"

namespace juiz {

HelperPool::HelperPool(std::filesystem::path program, absl::StatusOr<CgroupParent> cgroups,
                       protocol::Setup setup, absl::Duration patience)
    : program_(std::move(program)),
      cgroups_(std::move(cgroups)),
      setup_(std::move(setup)),
      patience_(patience) {}

HelperPool::~HelperPool() {
  // Telling them all first lets them exit in parallel.
  for (const auto& helper : idle_) helper->Close();
}

absl::StatusOr<std::unique_ptr<Helper>> HelperPool::Take(const protocol::Run& run) {
  while (std::unique_ptr<Helper> helper = TakeIdle(run)) {
    // An idle helper's socket is readable only if the helper has died.
    pollfd event{.fd = helper->socket(), .events = POLLIN};
    if (poll(&event, 1, 0) == 0) return helper;
  }
  protocol::Setup setup = setup_;
  if (cgroups_.ok()) {
    setup.cgroup_version = cgroups_->version;
    setup.cgroup_folders = NameCgroup(*cgroups_);
  }
  absl::StatusOr<std::unique_ptr<Helper>> helper = Helper::Start(program_, setup, patience_);
  if (!helper.ok()) {
    failing = true;
    NoteShortage(helper.status());
  }
  return helper;
}

std::unique_ptr<Helper> HelperPool::TakeIdle(const protocol::Run& run) {
  const auto keeps_interpreter = [&](const auto& helper) {
    return helper->interpreter == run.interpreter;
  };
  const absl::MutexLock lock(&mutex_);
  if (idle_.empty()) return nullptr;
  const auto match = std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto& helper) {
    return helper->mounts == run.mounts && keeps_interpreter(helper);
  });
  auto chosen = match == idle_.rend() ? std::ranges::find_if(idle_, keeps_interpreter)
                                      : std::prev(match.base());
  if (chosen == idle_.end()) {
    // Languages that take turns would otherwise start an interpreter for every run.
    if (SteadyNow() - idle_.front()->idle_since < absl::Minutes(1)) return nullptr;
    chosen = idle_.begin();
  }
  std::unique_ptr<Helper> helper = std::move(*chosen);
  idle_.erase(chosen);
  return helper;
}

void HelperPool::Return(std::unique_ptr<Helper> helper) {
  helper->idle_since = SteadyNow();
  const absl::MutexLock lock(&mutex_);
  idle_.push_back(std::move(helper));
}

}  // namespace juiz
