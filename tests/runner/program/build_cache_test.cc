#include "services/runner/program/build_cache.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "services/base/digest.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

Build Success(const std::string& content) {
  Build build{.succeeded = true, .log = "a warning"};
  build.files.push_back({"folder/file", Must(MakeSealedFile(content))});
  return build;
}

class BuildCacheTest : public testing::Test {
 protected:
  // A cache object for each call, as if each came from another server.
  absl::StatusOr<BuildCache::Result> Get(const std::string& name,
                                         absl::FunctionRef<absl::StatusOr<Build>()> build,
                                         const Cancellation& cancellation = {}) {
    return BuildCache(folder_.path(), kMiB).Get(Digest(name), cancellation, build);
  }

  BuildCache::Result Put(const std::string& name) {
    return Must(Get(name, [] { return Success(std::string(200 * kKiB, 'x')); }));
  }

  // Whether `count` callers have the turn for `name` open.
  bool AwaitCallers(const std::string& name, int count) {
    return Eventually([&] {
      int open = 0;
      for (const auto& link : fs::directory_iterator("/proc/self/fd")) {
        std::error_code closed;
        open += fs::read_symlink(link, closed).filename() == Digest(name) + ".turn" ? 1 : 0;
      }
      return open >= count;
    });
  }

  // Calls Get on four threads. The first build ends as `first` does, once all four are waiting.
  std::vector<absl::StatusOr<BuildCache::Result>> Race(
      absl::FunctionRef<absl::StatusOr<Build>()> first) {
    std::vector<absl::StatusOr<BuildCache::Result>> results(4);
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& result : results) {
      threads.emplace_back([&] {
        result = Get("a", [&]() -> absl::StatusOr<Build> {
          if (builds_++ > 0) return Success("later");
          EXPECT_TRUE(AwaitCallers("a", 4));
          return first();
        });
      });
    }
    threads.clear();
    return results;
  }

  const TempDir folder_ = Must(TempDir::Create());
  std::atomic<int> builds_ = 0;
};

TEST_F(BuildCacheTest, SimultaneousRequestsShareOneBuild) {
  for (const auto& result : Race([] { return Success("first"); })) {
    EXPECT_EQ(Must(ReadFile(Must(result).entry->files / "folder/file")), "first");
    EXPECT_EQ(result->log, "a warning");
  }
  EXPECT_EQ(builds_, 1);
}

TEST_F(BuildCacheTest, AFailedBuildIsSharedButNotKept) {
  for (const auto& result : Race([] { return Build{.log = "too slow"}; })) {
    EXPECT_EQ(Must(result).entry, nullptr);
    EXPECT_EQ(result->log, "too slow");
  }
  EXPECT_EQ(builds_, 1);
  EXPECT_FALSE(Put("a").reused);
}

TEST_F(BuildCacheTest, OneCallersCancellationDoesNotFailTheOthers) {
  const auto results = Race([] { return absl::CancelledError(""); });
  EXPECT_EQ(std::ranges::count_if(results, [](const auto& result) { return result.ok(); }), 3);
  EXPECT_EQ(builds_, 2);
}

TEST_F(BuildCacheTest, AWaiterCanBeCancelled) {
  Cancellation cancelled;
  cancelled.Cancel();
  Must(Get("a", [&] {
    EXPECT_TRUE(absl::IsCancelled(Get("a", [] { return Success(""); }, cancelled).status()));
    return Success("");
  }));
}

TEST_F(BuildCacheTest, StaysInBoundsKeepingWhatIsPinnedOrRecentlyUsed) {
  const BuildCache::Result pinned = Put("pinned");
  Put("favourite");
  for (int i = 0; i < 12; ++i) {
    // Past the granularity of a file's time.
    absl::SleepFor(absl::Milliseconds(15));
    EXPECT_TRUE(Put("favourite").reused);
    Put(std::to_string(i));
    uintmax_t bytes = 0;
    for (const auto& item : fs::recursive_directory_iterator(folder_.path())) {
      if (item.is_regular_file()) bytes += item.file_size();
    }
    EXPECT_LE(bytes, kMiB);
  }
  EXPECT_TRUE(fs::exists(pinned.entry->files / "folder/file"));
  EXPECT_FALSE(Put("0").reused);
}

TEST_F(BuildCacheTest, WhatACrashLeavesIsNeverServedAndIsCleared) {
  const auto crash = [&] { Get("a", []() -> Build { _exit(7); }).IgnoreError(); };
  EXPECT_EXIT(crash(), testing::ExitedWithCode(7), "");
  for (const char* name : {"a", "b"}) {
    Must(WriteFile(folder_.path() / (Digest(name) + ".part/files/half"), "half"));
  }
  const BuildCache::Result result = Put("a");
  EXPECT_FALSE(result.reused);
  EXPECT_FALSE(fs::exists(result.entry->files / "half"));
  EXPECT_FALSE(fs::exists(folder_.path() / (Digest("b") + ".part")));
}

TEST_F(BuildCacheTest, ProgramsCanReadEntriesWhateverTheUmask) {
  const mode_t usual = umask(077);
  const fs::path files = Put("a").entry->files;
  umask(usual);
  for (const fs::path& path : {files, files / "folder", files / "folder/file"}) {
    EXPECT_NE(fs::status(path).permissions() & fs::perms::others_read, fs::perms::none) << path;
  }
}

}  // namespace
}  // namespace juiz
