// A problem's chores are the runs that its import needs, such as those of its generators. Their
// results are kept as more files of its package.

#ifndef JUIZ_SERVICES_PROBLEM_CHORES_H_
#define JUIZ_SERVICES_PROBLEM_CHORES_H_

#include <string>

#include "absl/status/status.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz {

// These paths start at the package's very top, outside any wrapper folder.
inline constexpr char kChoresFolder[] = ".juiz/";
inline constexpr char kLimitsPath[] = ".juiz/limits";
inline constexpr char kArchiveFolder[] = ".juiz/archive/";
// The files that a test plan made. They lie over the package's own.
inline constexpr char kBuiltFolder[] = ".juiz/built/";
// This file shows that the archive was unpacked, even if it held nothing.
inline constexpr char kUnpackedMark[] = ".juiz/unpacked";
// DMOJ's worker adds this file to a problem's folder, which is then read by its init.yml whatever
// else it holds. If the file is not empty, the pretests are the only tests, if there are any.
inline constexpr char kDmojMark[] = ".juiz/dmoj";

std::string InputPath(const Test& test);
std::string AnswerPath(const Test& test);

// What belongs at kLimitsPath: the problem's `limits` and `language_limits`.
std::string SerializeLimits(const Problem& problem);

// Whether no chore is left.
bool IsReady(const Problem& problem);

// Takes the results that `package` holds into `problem`, and clears the chores that they settle.
absl::Status TakeChoreResults(const Package& package, Problem& problem);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_CHORES_H_
