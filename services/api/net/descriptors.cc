#include "services/api/net/descriptors.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>

#include "services/base/fd.h"

namespace juiz {
namespace {

constexpr int kDescriptorsAtRest = 64;
constexpr int kDescriptorsForWork = 16;

int DescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
}

}  // namespace

size_t DescriptorsToShare() { return std::max(DescriptorLimit() - kDescriptorsAtRest, 0); }

bool HasFreeDescriptors() {
  // Opening that many would take them from those who need them. Numbers are given out from the
  // bottom, so the free ones are soon found from the top.
  int unused = 0;
  for (int number = DescriptorLimit() - 1; number >= 0 && unused < kDescriptorsForWork; --number) {
    if (fcntl(number, F_GETFD) < 0) ++unused;
  }
  // The whole system may have run out too.
  return unused == kDescriptorsForWork && Fd(eventfd(0, EFD_CLOEXEC)).valid();
}

}  // namespace juiz
