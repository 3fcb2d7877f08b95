// Each limit, just under and just over.

#include <csignal>

#include "tests/sandbox/fixture.h"

namespace juiz {
namespace {

using absl::Milliseconds;
using testing::AllOf;
using testing::Ge;
using testing::Le;

const SandboxLimits kShortCpu = {.cpu_time = Milliseconds(300)};
const SandboxLimits kSmallMemory = {.memory_bytes = 32 * kMiB};

TEST_P(SandboxTest, CpuLimitHolds) {
  const Report under = Run(Probe("consume spin 240", kShortCpu));
  EXPECT_THAT(under, ExitedWith(0));
  EXPECT_GE(under.cpu_time, Milliseconds(239));
  EXPECT_THAT(Run(Probe("consume spin 302", kShortCpu)), EndedBy(Ending::kCpuLimit));
}

TEST_P(SandboxTest, FractionalCpuLimitEndsALongLoop) {
  const Report report = Run(Probe("consume spin 20000", {.cpu_time = Milliseconds(100)}));
  EXPECT_THAT(report, EndedBy(Ending::kCpuLimit));
  EXPECT_THAT(report.cpu_time, AllOf(Ge(Milliseconds(100)), Le(Milliseconds(900))));
}

TEST_P(SandboxTest, CpuTimeOfThreadsAndChildrenCounts) {
  for (const char* probe : {"consume spin-threads 4 80", "consume spin-children 4 80",
                            "consume spin-ignored 20 80", "consume spin-abandoned 310"}) {
    EXPECT_THAT(Run(Probe(probe, kShortCpu)), EndedBy(Ending::kCpuLimit)) << probe;
  }
  // And counts once.
  EXPECT_THAT(Run(Probe("consume spin-children 2 100", kShortCpu)), ExitedWith(0));
}

TEST_P(SandboxTest, ARefusedAllocationIsReportedForThatRunAlone) {
  EXPECT_TRUE(Run(Probe("consume touch 200000000", kSmallMemory)).allocation_refused);
  const Report granted = Run(Probe("consume touch 1024", kSmallMemory));
  EXPECT_THAT(granted, EndedBy(Ending::kMemoryLimit));
  EXPECT_FALSE(granted.allocation_refused);
}

TEST_P(SandboxTest, WallLimitEndsASleeper) {
  const SandboxLimits limits = {.cpu_time = absl::InfiniteDuration(),
                                .wall_time = Milliseconds(500)};
  EXPECT_THAT(Run(Probe("consume sleep 250", limits)), ExitedWith(0));
  const Report over = Run(Probe("consume sleep 100000", limits));
  EXPECT_THAT(over, EndedBy(Ending::kWallLimit));
  EXPECT_GE(over.wall_time, limits.wall_time);
}

TEST_P(SandboxTest, MemoryLimitHolds) {
  const Report under = Run(Probe("consume touch 31", kSmallMemory));
  EXPECT_THAT(under, ExitedWith(0));
  EXPECT_GE(under.peak_memory_bytes, 30 * kMiB);
  EXPECT_THAT(Run(Probe("consume touch 33", kSmallMemory)), EndedBy(Ending::kMemoryLimit));
  // One run's figure is not the next one's.
  EXPECT_LT(Run(Probe("consume exit 0", kSmallMemory)).peak_memory_bytes, 2 * kMiB);
}

TEST_P(SandboxTest, AnArrayAsLargeAsTheMemoryLimitIsOverIt) {
  const SandboxLimits limits = {.memory_bytes = 256 * kMiB};
  EXPECT_THAT(Run(Probe("consume touch 254", limits)), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume touch 256", limits)), EndedBy(Ending::kMemoryLimit));
}

TEST_P(SandboxTest, MemoryLimitHoldsForARunTooShortToSample) {
  EXPECT_THAT(Run(Probe("consume touch 1", {.memory_bytes = 2 * kMiB})), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume touch 3", {.memory_bytes = 2 * kMiB})),
              EndedBy(Ending::kMemoryLimit));
}

TEST_P(SandboxTest, EveryWayToTakeMemoryMeetsTheLimit) {
  for (const char* probe :
       {"consume touch 512", "array fill", "consume recurse 10000000", "consume touch-shared 40",
        "consume touch-children 4 10", "consume touch-headless 40", "consume page-tables 160"}) {
    EXPECT_THAT(Run(Probe(probe, kSmallMemory)), EndedBy(Ending::kMemoryLimit)) << probe;
  }
}

TEST_P(SandboxTest, UntouchedAndSharedPagesCostNothingMore) {
  EXPECT_THAT(Run(Probe("array", kSmallMemory)), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume touch-then-fork 20", kSmallMemory)), ExitedWith(0));
}

TEST_P(SandboxTest, InputAndOutputAreNotMemory) {
  const Fd input = Must(MakeMemoryFile());
  const std::string block(kMiB, 'x');
  for (int i = 0; i < 200; ++i) Must(WriteAll(input.get(), block));
  Must(Seal(input));
  for (const char* probe : {"consume read-input", "consume map-input", "consume write 48 out"}) {
    Command command = Probe(probe, {.memory_bytes = 16 * kMiB});
    command.descriptors = {input.get()};
    const Report report = Run(command);
    EXPECT_THAT(report, ExitedWith(0)) << probe;
    EXPECT_LT(report.peak_memory_bytes, 5 * kMiB) << probe;
  }
}

TEST_P(SandboxTest, StackMayTakeTheMemoryLimit) {
  const SandboxLimits limits = {.memory_bytes = 128 * kMiB};
  EXPECT_THAT(Run(Probe("consume recurse 1000000", limits)), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume recurse-thread 1000000", limits)), ExitedWith(0));
}

TEST_P(SandboxTest, RaisingTheStacksLimitSucceedsAndTheMemoryLimitStillHolds) {
  EXPECT_THAT(Run(Probe("consume recurse-unlimited 100000", kSmallMemory)), ExitedWith(0));
  EXPECT_THAT(Run(Probe("consume recurse-unlimited 10000000", kSmallMemory)),
              EndedBy(Ending::kMemoryLimit));
  Command command = Shell("ulimit -s unlimited && ulimit -s && consume threads 8");
  EXPECT_EQ(Output(command), "unlimited\n");
  command = Shell("ulimit -s unlimited && exec consume recurse 10000000");
  command.limits = kSmallMemory;
  EXPECT_THAT(Run(command), EndedBy(Ending::kMemoryLimit));
}

TEST_P(SandboxTest, TheLimitsOnFilesCannotBeRaised) {
  for (const char* script : {"ulimit -n 1025", "ulimit -f unlimited", "ulimit -c unlimited"})
    EXPECT_THAT(Output(Shell(script)), testing::HasSubstr("not permitted")) << script;
}

TEST_P(SandboxTest, ThreadsStartUnderAMemoryLimitBeyondTheMachine) {
  EXPECT_THAT(Run(Probe("consume threads 32", {.memory_bytes = 4096 * kGiB})), ExitedWith(0));
}

TEST_P(SandboxTest, ProcessLimitHoldsAndCountsThreads) {
  // A neighbour's processes are its own affair.
  const Process neighbour = Start(Probe("consume spin-abandoned 5000"));
  for (const std::string probe : {"consume processes ", "consume threads "}) {
    EXPECT_THAT(Run(Probe(probe + "8", {.processes = 8})), ExitedWith(0)) << probe;
    EXPECT_THAT(Run(Probe(probe + "9", {.processes = 8})), ExitedWith(EAGAIN)) << probe;
  }
}

TEST_P(NamespaceTest, DiskLimitCoversAllWritableFolders) {
  const Report under = Run(Probe("consume write 1 a /tmp/b /dev/shm/c", {.disk_bytes = 4 * kMiB}));
  EXPECT_THAT(under, ExitedWith(0));
  EXPECT_FALSE(under.disk_full);
  const Report over = Run(Probe("consume write 1 a /tmp/b /dev/shm/c", {.disk_bytes = 2 * kMiB}));
  EXPECT_THAT(over, ExitedWith(ENOSPC));
  EXPECT_TRUE(over.disk_full);
  const Report one_file = Run(Probe("consume write 3 a", {.disk_bytes = 2 * kMiB}));
  EXPECT_EQ(one_file.signal, SIGXFSZ);
  EXPECT_TRUE(one_file.disk_full);
}

TEST_P(SandboxTest, EmptyFilesAreBoundedToo) {
  EXPECT_THAT(Run(Probe("consume make-files 16000")), ExitedWith(0));
  const Report over = Run(Probe("consume make-files 16400"));
  EXPECT_TRUE(over.disk_full);
  EXPECT_EQ(landlock() ? over.signal : over.exit_code, landlock() ? SIGXFSZ : ENOSPC);
}

}  // namespace
}  // namespace juiz
