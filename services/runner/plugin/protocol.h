// What the server and a plugin host say to each other. Both come from one build, so this is no
// public format.
//
// The host speaks first: it describes the library. Then, for each Request and its inputs, it
// answers some of the first inputs, at least one. All that it says is a run of records closed by
// kEnd. It holds records back to send them together, so after a crash the server looks at Progress,
// in shared memory, to learn which input was at fault.

#ifndef JUIZ_SERVICES_RUNNER_PLUGIN_PROTOCOL_H_
#define JUIZ_SERVICES_RUNNER_PLUGIN_PROTOCOL_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace juiz::host_protocol {

inline constexpr int kSocketFd = 3;
inline constexpr int kProgressFd = 4;
inline constexpr int kLibraryFd = 5;

// The host sends what it has, and takes no further input of the request, past this many bytes.
inline constexpr size_t kFlushBytes = size_t{1} << 20;

enum class Operation : uint32_t { kSolve, kValidate, kValidateProduced, kGenerate, kSolveProduced };

// Followed by `size` bytes: the inputs, each after its length as an InputLength.
struct Request {
  Operation operation;
  uint32_t problem;
  uint32_t variant;  // Which solver or generator.
  uint32_t generated_size;
  uint64_t seed;
  uint64_t size;
};

using InputLength = uint32_t;

enum class Kind : uint32_t {
  kEnd,
  // A piece of the next answer's result.
  kPart,
  // Answers. kInvalid and kFailed hold a field's path, a zero byte and a reason.
  kDone,
  kInvalid,
  kFailed,
  kOutOfMemory,
  // The description: the descriptors, then each problem's service and what it has; or kFailed.
  kDescriptors,
  kService,
  kSolver,
  kGenerator,
  kProduceOnly,
  kValidator,  // The last.
};

// Followed by `size` bytes.
struct Record {
  Kind kind;
  uint32_t size;
  int64_t cpu_nanoseconds;
};

// The input in hand, counted from 1. The server sets it to 0 before each request.
using Progress = std::atomic<uint32_t>;

}  // namespace juiz::host_protocol

#endif  // JUIZ_SERVICES_RUNNER_PLUGIN_PROTOCOL_H_
