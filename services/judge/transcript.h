#ifndef JUIZ_SERVICES_JUDGE_TRANSCRIPT_H_
#define JUIZ_SERVICES_JUDGE_TRANSCRIPT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "services/runner/outcome.h"

namespace juiz {

// Merges what the two sides of an interactive test sent into the lines of TestResult.transcript.
// Each side was recorded with room for `recorded_bytes`, and the transcript ends where either ran
// out of it.
std::string Transcribe(const std::vector<SentBytes>& interactor,
                       const std::vector<SentBytes>& solution, int64_t recorded_bytes);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_TRANSCRIPT_H_
