// Building and running a solution with the address and undefined-behaviour sanitizers.

#ifndef JUIZ_SERVICES_JUDGE_SANITIZERS_H_
#define JUIZ_SERVICES_JUDGE_SANITIZERS_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/judge/pipeline.h"
#include "services/language/language.h"

namespace juiz {

// INVALID_ARGUMENT, naming the language, unless it is a form of C or C++.
absl::Status CheckCanSanitize(const Language& language);

// FAILED_PRECONDITION if the log of a failed compile says that the compiler lacks the sanitizers'
// libraries, which is no fault of the source.
absl::Status CheckSanitizersLinked(absl::string_view log);

// The limits within which a sanitized program can do what a plain one does within `limits`.
Limits WithRoomForSanitizers(Limits limits);

// Adds the compiler's flags, and a source that holds the sanitizers' options.
void AddSanitizers(const Language& language, Code& code);

// Runs tests as `execution` does. What a sanitizer finds becomes the message of a runtime error,
// with only those frames of the stack that are in the files of `code`.
std::unique_ptr<Execution> MakeSanitizedExecution(std::unique_ptr<Execution> execution,
                                                  const Code& code);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_SANITIZERS_H_
