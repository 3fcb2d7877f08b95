#include <gmock/gmock.h>
#include <sqlite3.h>

#include <atomic>
#include <thread>

#include "services/base/digest.h"
#include "services/base/package_limits.h"
#include "services/store/problem_store.h"
#include "services/store/sqlite.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

ListedFile Listed(const std::string& bytes) { return {{Digest(bytes), std::ssize(bytes)}}; }

Manifest ManifestOf(const Files& files) {
  Manifest manifest("package");
  for (const auto& [path, bytes] : files) Must(manifest.Add(path, Listed(bytes)));
  return manifest;
}

std::unique_ptr<Draft> Upload(ProblemStore& store, const Files& files) {
  std::unique_ptr<Draft> draft = Must(store.Begin(ManifestOf(files)));
  std::map<std::string, std::string> by_digest;
  for (const auto& [path, bytes] : files) by_digest[Digest(bytes)] = bytes;
  for (const Blob& blob : draft->missing()) {
    StringSource source(by_digest.at(blob.digest));
    Must(draft->Receive(blob, source));
  }
  return draft;
}

std::string Put(ProblemStore& store, const Files& files, const std::string& id = "") {
  const std::unique_ptr<Draft> draft = Upload(store, files);
  Must(draft->Commit());
  Must(draft->Finish("summary", /*replace=*/false));
  std::string version = ManifestOf(files).Version();
  if (!id.empty()) Must(store.Point(id, version));
  return version;
}

Files Read(const ProblemStore::Version& version) {
  Files files;
  for (const auto& [path, file] : version.package) files[path] = Must(file.content.ReadAll());
  return files;
}

// Two stores on one folder stand for two processes: they share no descriptor and no lock.
class Store : public testing::Test {
 protected:
  fs::path Folder() const { return temporary_.path() / "store"; }
  int64_t Count(const std::string& folder) const {
    return std::distance(fs::directory_iterator(Folder() / folder), {});
  }

  const TempDir temporary_ = Must(TempDir::Create());
  const std::unique_ptr<Database> database_ = OpenSqlite(Folder() / "juiz.db");
  const std::unique_ptr<Database> others_database_ = OpenSqlite(Folder() / "juiz.db");
  ProblemStore store_{*database_, Folder(), /*spare_bytes=*/0};
  ProblemStore other_{*others_database_, Folder(), /*spare_bytes=*/0};
};

TEST_F(Store, CreatesNothingUntilSomethingIsStored) {
  EXPECT_TRUE(Must(store_.List()).empty());
  EXPECT_TRUE(absl::IsNotFound(store_.VersionOf("sum").status()));
  Must(store_.Collect());
  EXPECT_FALSE(fs::exists(Folder()));
}

TEST_F(Store, GivesBackWhatAnotherStored) {
  Files files = {{"empty", ""}, {"caf\xE9/1.in", std::string("a\0b", 3)}, {"a", "1"}, {"b", "1"}};
  for (int i = 0; i < 100; ++i) files[absl::StrCat("many/", i)] = absl::StrCat("file ", i);
  const std::string version = Put(store_, files, "sum");
  EXPECT_EQ(Must(other_.VersionOf("sum")), version);
  EXPECT_EQ(Read(Must(other_.Open(version))), files);
  EXPECT_THAT(Must(other_.List()),
              testing::ElementsAre(testing::FieldsAre("sum", version, "summary")));
  EXPECT_EQ(Count("files"), files.size() - 1);
  EXPECT_EQ(Count("incoming"), 0);
}

TEST_F(Store, MissesOnlyWhatItLacks) {
  Put(store_, {{"a", "old"}, {"b", "same"}});
  const auto draft = Must(store_.Begin(ManifestOf({{"a", "new"}, {"c", "same"}, {"d", "new"}})));
  EXPECT_THAT(draft->missing(), testing::ElementsAre(testing::FieldsAre(Digest("new"), 3)));
}

TEST_F(Store, RefusesBytesOfAnotherDigest) {
  const auto draft = Must(store_.Begin(ManifestOf({{"a", "right"}})));
  StringSource source("wrong");
  EXPECT_TRUE(absl::IsInvalidArgument(draft->Receive(draft->missing()[0], source)));
  Must(draft->Commit());
  EXPECT_EQ(Count("files"), 0);
  EXPECT_FALSE(draft->Finish("", false).ok());
}

TEST_F(Store, KeepsTheFirstOfTwoDraftsOfOneVersionUnlessToldToReplaceIt) {
  const Files files = {{"a", "1"}};
  const auto finish = [&](const std::string& made, bool replace) {
    const auto draft = Upload(store_, files);
    Must(draft->Add(".juiz/made", Content(made)));
    Must(draft->Commit());
    Must(draft->Finish("", replace));
    return Read(Must(store_.Open(ManifestOf(files).Version()))).at(".juiz/made");
  };
  EXPECT_EQ(finish("first", false), "first");
  EXPECT_EQ(finish("second", false), "first");
  EXPECT_EQ(finish("third", true), "third");
}

TEST_F(Store, AnAbandonedDraftLeavesTheOldVersionWhole) {
  const Files old = {{"a", "old"}, {"b", "shared"}};
  const Files next = {{"a", "new"}, {"b", "shared"}};
  Put(store_, old, "sum");
  Must(Upload(store_, next)->Commit());
  EXPECT_TRUE(absl::IsNotFound(store_.Open(ManifestOf(next).Version()).status()));
  EXPECT_TRUE(absl::IsNotFound(store_.Point("sum", ManifestOf(next).Version())));
  Must(store_.Collect());
  EXPECT_EQ(Read(Must(store_.Open(Must(store_.VersionOf("sum"))))), old);
  EXPECT_EQ(Count("files"), 2);
}

TEST_F(Store, AFileInUseKeepsItsVersionFromAnothersCollection) {
  const std::string version = Put(store_, {{"a", "1"}}, "sum");
  Content in_use = Must(store_.Open(version)).package.at("a").content;
  Must(other_.Delete("sum"));
  Must(other_.Collect());
  EXPECT_EQ(Must(in_use.ReadAll()), "1");

  in_use = Content();
  Must(other_.Collect());
  EXPECT_TRUE(absl::IsNotFound(store_.Open(version).status()));
  EXPECT_EQ(Count("files"), 0);
  EXPECT_TRUE(absl::IsNotFound(store_.Delete("sum")));
}

TEST_F(Store, CollectsTheOldestUntilTheRestFit) {
  ProblemStore store(*database_, Folder(), 250 * kKiB);
  const auto large = [](char c) { return Files{{"a", std::string(100 * kKiB, c)}}; };
  const std::vector<std::string> versions = {Put(store, large('a'), "named"),
                                             Put(store, large('b')), Put(store, large('c')),
                                             Put(store, large('d'))};
  Must(store.Collect());
  std::vector<bool> kept;
  kept.reserve(versions.size());
  for (const std::string& version : versions) kept.push_back(store.Open(version).ok());
  EXPECT_THAT(kept, testing::ElementsAre(true, false, true, true));
}

TEST_F(Store, NoticesALostFile) {
  const ProblemStore::Version version = Must(store_.Open(Put(store_, {{"a", "1"}})));
  EXPECT_TRUE(store_.IsWhole(version));
  fs::remove(Folder() / "files" / Digest("1"));
  EXPECT_FALSE(store_.IsWhole(version));
}

TEST_F(Store, WhatOpensIsWholeWhileOthersImportAndCollect) {
  std::vector<std::jthread> threads;
  std::atomic<int> opened = 0;
  threads.reserve(3);
  for (int writer = 0; writer < 3; ++writer) {
    threads.emplace_back([&, writer] {
      const auto database = OpenSqlite(Folder() / "juiz.db");
      ProblemStore store(*database, Folder(), 0);
      for (int round = 0; round < 8; ++round) {
        const Files files = {{"shared", absl::StrCat(round % 2)},
                             {"own", absl::StrCat("w", writer)}};
        Put(store, files, absl::StrCat(writer));
        Must(store.Delete(absl::StrCat(writer)));
        const auto version = store.Open(ManifestOf(files).Version());
        Must(store.Collect());
        if (!version.ok()) continue;
        EXPECT_EQ(Read(*version), files);
        ++opened;
      }
    });
  }
  threads.clear();
  EXPECT_GT(opened, 0);
  Must(store_.Collect());
  EXPECT_EQ(Count("files"), 0);
}

TEST_F(Store, RefusesALaterFormatAndLeavesItUntouched) {
  Put(store_, {{"a", "1"}}, "sum");
  const fs::path file = Folder() / "juiz.db";
  sqlite3* database = nullptr;
  ASSERT_EQ(sqlite3_open(file.c_str(), &database), SQLITE_OK);
  EXPECT_EQ(sqlite3_exec(database, "PRAGMA user_version = 99", nullptr, nullptr, nullptr), 0);
  sqlite3_close(database);
  const std::string before = Must(ReadFile(file));

  for (ProblemStore* store : {&store_, &other_}) {
    EXPECT_THAT(store->List().status().ToString(),
                HasSubstr("a newer Juiz wrote it, in format 99"));
    EXPECT_TRUE(absl::IsFailedPrecondition(store->Begin(ManifestOf({{"b", "2"}})).status()));
    EXPECT_TRUE(absl::IsFailedPrecondition(store->Delete("sum")));
    EXPECT_TRUE(absl::IsFailedPrecondition(store->Collect()));
  }
  EXPECT_EQ(Must(ReadFile(file)), before);
}

TEST(Manifest, RefusesWhatIsWrongNamingTheFile) {
  Manifest manifest = ManifestOf({{"first", "1"}});
  for (const char* path :
       {"", "/a", "a/", "a//b", "../a", "a/./b", ".juiz/a", "a/.juiz/b", "first"}) {
    const absl::Status status = manifest.Add(path, Listed("2"));
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << path;
    EXPECT_THAT(status.ToString(), HasSubstr(Quoted(path)));
  }
  EXPECT_TRUE(absl::IsInvalidArgument(manifest.Add("a", {{"../juiz.db", 1}})));
  EXPECT_TRUE(absl::IsInvalidArgument(manifest.Add("a", {{Digest("1"), 2}})));
  EXPECT_TRUE(absl::IsResourceExhausted(manifest.Add("a", {{Digest("3"), kMaxTestFileBytes + 1}})));
  for (int i = 0; i < 8; ++i) {
    const absl::Status status =
        manifest.Add(absl::StrCat(i), {{Digest(absl::StrCat("x", i)), kGiB}});
    EXPECT_EQ(absl::IsResourceExhausted(status), i == 7);
  }
}

TEST(Manifest, EveryDifferenceMakesAnotherVersion) {
  const auto version = [](const char* name, const char* path, const char* bytes, bool executable) {
    Manifest manifest(name);
    Must(manifest.Add(path, {Listed(bytes).blob, executable}));
    return manifest.Version();
  };
  const std::set<std::string> versions = {
      version("n", "p", "1", false), version("m", "p", "1", false), version("n", "q", "1", false),
      version("n", "p", "2", false), version("n", "p", "1", true),  version("n", "p", "1", false)};
  EXPECT_EQ(versions.size(), 5);
}

}  // namespace
}  // namespace juiz
