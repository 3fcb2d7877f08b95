#ifndef JUIZ_SERVICES_JUDGE_DMOJ_STATUS_H_
#define JUIZ_SERVICES_JUDGE_DMOJ_STATUS_H_

#include "juiz/v1/result.pb.h"

namespace juiz {

// The bits by which DMOJ says how a run failed. It sets that of a wrong answer beside each of them.
inline int DmojStatusOf(const v1::TestResult& result) {
  enum Bit {
    kWrong = 1,
    kSignal = 2,
    kTime = 4,
    kMemory = 8,
    kStatus = 16,
    kSkipped = 32,
    kOutput = 64
  };
  switch (result.verdict()) {
    case v1::VERDICT_ACCEPTED:
    case v1::VERDICT_UNCHECKED:
      return 0;
    case v1::VERDICT_SKIPPED:
      return kSkipped;
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return kWrong | kTime;
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return kWrong | kMemory;
    case v1::VERDICT_OUTPUT_LIMIT_EXCEEDED:
      return kWrong | kOutput;
    case v1::VERDICT_RUNTIME_ERROR:
      return kWrong | (result.solution_run().signal() != 0 ? kSignal : kStatus);
    default:
      return kWrong;
  }
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_DMOJ_STATUS_H_
