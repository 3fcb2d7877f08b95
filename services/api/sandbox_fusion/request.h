// Reading the body of POST /run_code.

#ifndef JUIZ_SERVICES_API_SANDBOX_FUSION_REQUEST_H_
#define JUIZ_SERVICES_API_SANDBOX_FUSION_REQUEST_H_

#include <map>
#include <string>

#include "services/api/http/json.h"
#include "services/judge/requests.h"

namespace juiz::sandbox_fusion {

// The name of both the platform and the dialect in the languages' files.
inline constexpr char kPlatform[] = "sandbox-fusion";

// What a reply depends on, besides the result of the run.
struct ReplyForm {
  const Language* language = nullptr;
  // The path in the working folder of each file to send back, by the name that the caller gave.
  std::map<std::string, std::string> fetched;
};

struct Request {
  RunRequest run;
  ReplyForm form;
  // Those of compiling and of running, together.
  absl::Duration timeouts;
};

// Limits above those of a submission's own test are lowered to them. RESOURCE_EXHAUSTED if the
// request is too large; INVALID_ARGUMENT says what else is wrong. `languages` must outlive the
// result.
absl::StatusOr<Request> ParseRequest(const Json& body, const LanguageRegistry& languages);

}  // namespace juiz::sandbox_fusion

#endif  // JUIZ_SERVICES_API_SANDBOX_FUSION_REQUEST_H_
