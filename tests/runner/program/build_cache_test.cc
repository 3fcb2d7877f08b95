#include "services/runner/program/build_cache.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <thread>

#include "services/base/digest.h"
#include "tests/runner/program/fixture.h"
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

TEST_F(BuildCacheTest, AFrozenBuilderOrEvictorHoldsNobodyUp) {
  const auto content = [](const BuildCache::Result& result) {
    Must(result.entry->Check());
    return Must(ReadFile(result.entry->files / "folder/file"));
  };
  const BuildCache impatient(folder_.path(), kMiB, absl::Milliseconds(50));
  BuildCache::Result second;
  const BuildCache::Result first = Must(Get("a", [&] {
    const Fd evictor = Must(Open(folder_.path(), O_RDONLY | O_DIRECTORY));
    EXPECT_EQ(flock(evictor.get(), LOCK_EX), 0);
    second = Must(impatient.Get(Digest("a"), {}, [] { return Success("second"); }));
    return Success("first");
  }));
  EXPECT_EQ(content(second), "second");
  EXPECT_EQ(content(first), "second");
}

TEST_F(BuildCacheTest, ADamagedEntryIsBuiltAgainEvenWhileItIsPinned) {
  const fs::path entry = folder_.path() / Digest("a");
  const fs::path file = entry / "files/folder/file";
  const auto rewrite = [](const fs::path& path, const std::string& bytes) {
    const fs::perms mode = fs::status(path).permissions();
    fs::permissions(path, fs::perms::owner_all);
    Must(WriteFile(path, bytes));
    fs::permissions(path, mode);
  };
  const std::vector<std::function<void()>> damages = {
      [&] { rewrite(file, std::string(200 * kKiB - 1, 'x') + "y"); },
      [&] { rewrite(file, "x"); },
      [&] { rewrite(entry / "log", "A warning"); },
      [&] { fs::permissions(file, fs::perms::owner_read); },
      [&] { fs::remove(file); },
      [&] { fs::remove_all(entry / "files"); },
      [&] { fs::remove_all(entry); }};
  for (const auto& damage : damages) {
    const BuildCache::Result pinned = Put("a");
    ASSERT_TRUE(
        Eventually([&] { return pinned.entry->Check().ok() && fs::exists(entry / "stamp"); }));
    damage();
    EXPECT_TRUE(absl::IsDataLoss(pinned.entry->Check()));
    const BuildCache::Result rebuilt = Put("a");
    EXPECT_FALSE(rebuilt.reused);
    EXPECT_TRUE(Must(ReadFile(file)) == std::string(200 * kKiB, 'x'));
    Must(rebuilt.entry->Check());
    EXPECT_TRUE(absl::IsDataLoss(pinned.entry->Check()));
  }
}

TEST_F(BuildCacheTest, AnEntryWithNoDigestIsBuiltAgain) {
  Put("a");
  fs::remove(folder_.path() / Digest("a") / "digest");
  EXPECT_FALSE(Put("a").reused);
  EXPECT_TRUE(Put("a").reused);
}

TEST_F(BuildCacheTest, ProgramsCanReadEntriesWhateverTheUmask) {
  const mode_t usual = umask(077);
  const fs::path files = Put("a").entry->files;
  umask(usual);
  for (const fs::path& path : {files, files / "folder", files / "folder/file"}) {
    EXPECT_NE(fs::status(path).permissions() & fs::perms::others_read, fs::perms::none) << path;
  }
}

using CachedProgram = ProgramTest;

TEST_F(CachedProgram, DamageBetweenTwoRunsIsAJudgeError) {
  Reopen("", OwnCache());
  const Compilation first = Compile("bash", "a.sh", "echo 1");
  EXPECT_EQ(Output(first), "1\n");
  const fs::path file = fs::directory_iterator(first.program->entry().files)->path();
  fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  Must(WriteFile(file, "echo 2"));
  EXPECT_THAT(Output(first),
              testing::StartsWith("VERDICT_JUDGE_ERROR: a file in the compile cache"));
  EXPECT_EQ(Output(Compile("bash", "a.sh", "echo 1")), "1\n");
}

}  // namespace
}  // namespace juiz
