// Jobe's REST API, which Moodle's CodeRunner calls. docs/moodle.md lists the differences.

#ifndef JUIZ_SERVICES_API_JOBE_API_H_
#define JUIZ_SERVICES_API_JOBE_API_H_

#include <filesystem>

#include "services/api/http/router.h"
#include "services/judge/judge.h"
#include "services/queue/queue.h"

namespace juiz::jobe {

// It stores no run. Callers' files are kept in `folder`, up to `file_bytes` in all. `queue` only
// gives the operator's rules for own tests, and says when the server stops. The first two arguments
// must outlive the result.
HttpApi MakeApi(Judge& judge, const Queue& queue, const std::filesystem::path& folder,
                int64_t file_bytes);

}  // namespace juiz::jobe

#endif  // JUIZ_SERVICES_API_JOBE_API_H_
