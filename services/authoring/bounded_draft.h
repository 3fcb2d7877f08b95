#ifndef JUIZ_SERVICES_AUTHORING_BOUNDED_DRAFT_H_
#define JUIZ_SERVICES_AUTHORING_BOUNDED_DRAFT_H_

#include <atomic>
#include <string>

#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/store/draft.h"

namespace juiz {

// Holds what is made for a package to the limits of one that is sent. Thread-safe.
class BoundedDraft {
 public:
  explicit BoundedDraft(Draft& draft) : draft_(draft) {}

  absl::Status Add(const std::string& path, const Content& content) {
    JUIZ_RETURN_IF_ERROR(
        CheckPackageSize(files_++, bytes_.fetch_add(content.size()), content.size()));
    return draft_.Add(path, content);
  }

 private:
  Draft& draft_;
  std::atomic<int64_t> files_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_BOUNDED_DRAFT_H_
