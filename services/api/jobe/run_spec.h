#ifndef JUIZ_SERVICES_API_JOBE_RUN_SPEC_H_
#define JUIZ_SERVICES_API_JOBE_RUN_SPEC_H_

#include <map>
#include <string>

#include "services/api/http/json.h"
#include "services/api/jobe/languages.h"
#include "services/base/limits.h"

namespace juiz::jobe {

// What POST runs asks for.
struct RunSpec {
  const Commands* commands = nullptr;
  const Language* language = nullptr;
  std::string source;
  std::string source_name;
  std::string input;
  // The id of each file, by its name in the working folder.
  std::map<std::string, std::string> files;
  Placeholders placeholders;
  Limits limits;
  int64_t disk_bytes = 0;
  int processes = 0;
};

// Limits above ours are lowered, except that of time. INVALID_ARGUMENT has the message for the
// caller. `languages` must outlive the result.
absl::StatusOr<RunSpec> ReadRunSpec(const Json& body, const LanguageRegistry& languages);

}  // namespace juiz::jobe

#endif  // JUIZ_SERVICES_API_JOBE_RUN_SPEC_H_
