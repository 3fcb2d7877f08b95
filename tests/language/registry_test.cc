#include "services/language/registry.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/language/language_file.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kRequiredKeys[] = "tools: [tool], run: [run], self_test: test";

LanguageRegistry LoadWith(const std::string& operator_text) {
  const TempDir folder = Must(TempDir::Create());
  Must(WriteFile(folder.path() / "own.yaml", operator_text));
  return Must(LanguageRegistry::Load(folder.path() / "own.yaml"));
}

// An entry that stands alone.
std::string Whole(const std::string& id, const std::string& keys) {
  return absl::StrCat(id, ": {", keys, ", ", kRequiredKeys, "}\n");
}

std::string IdOf(const Language* language) { return language == nullptr ? "none" : language->id; }

Words IdsOf(absl::Span<const Language> languages) {
  Words ids;
  for (const Language& language : languages) ids.push_back(language.id);
  return ids;
}

TEST(LanguageFiles, OrderAndLikeDoNotDependOnTheFilesNames) {
  const TempDir share = Must(TempDir::Create());
  const auto write = [&](const std::string& name, const std::string& text) {
    Must(WriteFile(share.path() / name, text));
  };
  write("unsupported_languages.yaml", "z: {extensions: [.z], platforms: {boca: [zz]}}");
  write("languages/a.yaml", "a: {like: m}");
  write("languages/m.yaml", "m: {like: z, rank: 2, flags: [-m]}");
  write("languages/z.yaml", Whole("z", "extensions: [.z], rank: 1"));
  write("languages/Helper.java", "not: [yaml");
  const std::vector<Language> all = Must(ReadLanguages(share.path(), {}));
  ASSERT_THAT(IdsOf(all), ElementsAre("z", "m", "a", "z"));
  EXPECT_THAT(all[0].On("boca").ids, ElementsAre("zz"));
  EXPECT_THAT(all[2].flags, ElementsAre("-m"));
  EXPECT_FALSE(all[3].supported);

  write("languages/z.yaml", "z: {like: a}");
  EXPECT_THAT(ReadLanguages(share.path(), {}).status().ToString(),
              HasSubstr("z.yaml:1: z: like: there is no such language"));
}

TEST(LanguageRegistry, TheOperatorsLanguagesComeLastUnlessRanked) {
  const LanguageRegistry languages =
      LoadWith("later: {like: c}\nfirst: {like: python, rank: 0}\npascal: off\n" +
               Whole("cpp", "extensions: [.cpp]"));
  const Words ids = IdsOf(languages.supported());
  EXPECT_THAT(absl::MakeSpan(ids).first(3), ElementsAre("first", "c", "cpp"));
  EXPECT_EQ(
      ids.at(ids.size() - std::ranges::count_if(languages.supported(), &Language::is_optional) - 1),
      "later");
  EXPECT_THAT(ids, testing::Not(testing::Contains("pascal")));
  EXPECT_EQ(IdOf(Must(languages.Choose("", "a.py"))), "first");
}

TEST(LanguageRegistry, AnAliasStandsForItsLanguageButNeverHidesAnId) {
  const LanguageRegistry languages = LoadWith("c: {aliases: [gnu-c, cpp, swift]}\nc89: {like: c}");
  EXPECT_EQ(IdOf(Must(languages.Choose("gnu-c", "a.py"))), "c");
  EXPECT_EQ(IdOf(Must(languages.Choose("swift", ""))), "c");
  EXPECT_EQ(IdOf(Must(languages.Choose("cpp", ""))), "cpp");
  EXPECT_THAT(languages.Find("c89")->aliases, IsEmpty());
}

TEST(LanguageRegistry, AFamilyIsStatedOrElseFollowsTheExtensions) {
  const LanguageRegistry languages = LoadWith(
      "copy: {like: java}\nchanged: {like: pypy, extensions: [.pyx]}\n"
      "stated: {like: python, extensions: [.pyw], family: python}\n" +
      Whole("equal", "extensions: [.py, .py3]") + Whole("apart", "extensions: [.c], family: own"));
  for (const auto& [id, family] : std::map<std::string, std::string>{{"pypy", "python"},
                                                                     {"cpp", "cpp"},
                                                                     {"copy", "java"},
                                                                     {"changed", "changed"},
                                                                     {"stated", "python"},
                                                                     {"equal", "python"},
                                                                     {"apart", "own"}}) {
    EXPECT_EQ(languages.Find(id)->family, family) << id;
  }
}

TEST(LanguageRegistry, PlatformIdsStayWithTheirLanguagesId) {
  const LanguageRegistry languages = LoadWith(
      "cpp17: {like: cpp, platforms: {polygon: [cpp.g++17], other: {ids: [7], name: Seven}}}\n"
      "java: {platforms: {boca: [jv]}}\n" +
      Whole("cpp", "extensions: [.cpp]") + Whole("kotlin", "extensions: [.kt]"));
  EXPECT_EQ(IdOf(languages.FindByPlatformId("polygon", "cpp.g++17")), "cpp17");
  EXPECT_EQ(IdOf(languages.FindByPlatformId("polygon", "cpp.g++20")), "cpp");
  EXPECT_EQ(languages.FindByPlatformId("other", "7")->On("other").name, "Seven");
  EXPECT_THAT(languages.Find("cpp17")->On("judge0").ids, IsEmpty());
  EXPECT_EQ(IdOf(languages.FindByPlatformId("boca", "java")), "none");
  EXPECT_EQ(IdOf(languages.FindByPlatformId("judge0", "62")), "java");
  EXPECT_TRUE(languages.FindByPlatformId("boca", "kt")->supported);
  EXPECT_THAT(
      [] { LoadWith("c: {platforms: {boca: {id: [c]}}}"); },
      testing::ThrowsMessage<std::exception>(HasSubstr("c: platforms: unknown key \"id\"")));
}

TEST(LanguageRegistry, RecognizesLanguagesThatItCannotChoose) {
  const LanguageRegistry languages =
      LoadWith("pascal: off\nkotlin: off\n" + Whole("perl", "extensions: [.pl]"));
  EXPECT_EQ(IdOf(languages.FindByFile("a.pl")), "perl");
  EXPECT_EQ(IdOf(languages.FindByFile("a.txt")), "none");
  for (const auto& [file, id] : std::map<std::string, std::string>{
           {"a.kt", "kotlin"}, {"a.swift", "swift"}, {"a.pas", "pascal"}}) {
    EXPECT_EQ(IdOf(languages.FindByFile(file)), id);
    const absl::Status unknown = languages.Choose(id, file).status();
    EXPECT_EQ(FactOf(unknown, kCauseKey), "there is no language \"" + id + "\"");
    EXPECT_EQ(FactOf(unknown, kReasonKey), "");
  }
  const absl::Status unclear = languages.Choose("", "a.kt").status();
  EXPECT_EQ(FactOf(unclear, kReasonKey), "LANGUAGE_UNCLEAR");
  EXPECT_EQ(FactOf(unclear, kCauseKey), "cannot tell the language of \"a.kt\"");
  EXPECT_THAT(std::string(unclear.message()), testing::Not(HasSubstr("--")));
}

TEST(LanguageRegistry, FindsAScriptsLanguageByItsInterpreter) {
  const LanguageRegistry languages = LoadWith("own: {like: bash, interpreters: [own*]}");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/bin/dash", "-e"})), "bash");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/env", "own5"})), "own");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/node"})), "javascript");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/python3.11"})), "python");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/sed"})), "none");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/opt/python2.7/bin/python"}, "a.py")), "python2");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/pypy3"}, "a.py")), "none");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/bin/sh"}, "a.py")), "none");
}

TEST(LanguageRegistry, AnOperatorsEntryGetsTheUsualPathsUnlessItNamesItsOwn) {
  const LanguageRegistry languages =
      LoadWith("own: {extensions: [.go], tools: [go], run: [run], self_test: test}\n" +
               Whole("bare", "extensions: [.x], mounts: []"));
  EXPECT_THAT(languages.Find("own")->mounts, ElementsAre("/etc/fpc*", "/etc/java*"));
  EXPECT_THAT(languages.Find("own")->home_parts, testing::Contains("pkg"));
  EXPECT_THAT(languages.Find("bare")->mounts, IsEmpty());
  EXPECT_THAT(languages.Find("bare")->home_parts, IsEmpty());
}

TEST(LanguageRegistry, ASharedExtensionHasOneLanguageForContestantsAndOneForJuries) {
  const LanguageRegistry languages = LoadWith("");
  for (const auto& [file, ids] :
       std::map<std::string, std::string>{{"a.c", "c c"},
                                          {"a.cc", "cpp cpp"},
                                          {"a.py", "python python"},
                                          {"a.py2", "python2 python2"},
                                          {"a.pl", "perl prolog"},
                                          {"a.pm", "perl perl"},
                                          {"a.m", "objectivec objectivec"}}) {
    EXPECT_EQ(IdOf(languages.FindByFile(file)) + " " + IdOf(languages.FindByJuryFile(file)), ids);
  }
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/perl", "-w"}, "a.pl")), "perl");
  EXPECT_EQ(IdOf(languages.FindByInterpreter({"/usr/bin/octave"}, "a.m")), "octave");
}

TEST(LanguageRegistry, AnOptionalLanguageGivesWayToTheOperators) {
  const LanguageRegistry languages =
      LoadWith(Whole("mine", "extensions: [.kt]") + Whole("kotlin", "extensions: [.kt]") +
               Whole("perl", "extensions: [.pl]") + "strict: {like: perl}\ncpp17: {like: cpp}\n" +
               "ruby: {time_factor: 2}");
  EXPECT_EQ(IdOf(languages.FindByFile("a.kt")), "mine");
  EXPECT_EQ(IdOf(languages.FindByFile("a.pl")), "perl");
  EXPECT_EQ(IdOf(languages.FindByJuryFile("a.pl")), "perl");
  EXPECT_THAT(languages.Find("kotlin")->install, IsEmpty());
  EXPECT_EQ(languages.Find("cpp17")->flags, languages.Find("cpp")->flags);
  EXPECT_FALSE(languages.Find("cpp17")->is_optional());
  EXPECT_TRUE(languages.Find("ruby")->is_optional());
}

TEST(LanguageRegistry, TurningALanguageOffTakesItsVariantsUnlessTheOperatorNamesThem) {
  const LanguageRegistry languages =
      LoadWith("c: off\ncpp: off\ncpp17: {}\npython: off\npypy: off");
  for (const char* file : {"a.c", "a.py"}) EXPECT_FALSE(languages.Choose("", file).ok()) << file;
  EXPECT_FALSE(languages.Choose("cpp20", "").ok());
  EXPECT_EQ(IdOf(Must(languages.Choose("", "a.cpp"))), "cpp17");
}

TEST(LanguageRegistry, ReadingTheOptionalLanguagesLaterChangesNoAnswer) {
  const LanguageRegistry whole = LoadWith("");
  const LanguageRegistry lazy = Must(LanguageRegistry::Load());
  for (const Language& language : whole.known()) {
    EXPECT_EQ(lazy.Find(language.id)->family, language.family);
    for (const std::string& extension : language.extensions) {
      EXPECT_EQ(IdOf(lazy.FindByFile(extension)), IdOf(whole.FindByFile(extension)));
      EXPECT_EQ(IdOf(lazy.FindByJuryFile(extension)), IdOf(whole.FindByJuryFile(extension)));
    }
    if (std::filesystem::exists(InstallRoot() / "share/juiz/languages/optional" /
                                (language.id + ".yaml"))) {
      EXPECT_TRUE(language.is_optional()) << language.id;
    }
  }
  EXPECT_EQ(IdsOf(lazy.known()), IdsOf(whole.known()));
}

TEST(LanguageRegistry, NoTwoLanguagesShareAnIdOfAnApi) {
  const LanguageRegistry languages = LoadWith("");
  for (const char* platform : {"dmoj", "jobe", "judge0", "sandbox-fusion"}) {
    for (const Language& language : languages.supported()) {
      for (const std::string& id : language.On(platform).ids)
        EXPECT_EQ(IdOf(languages.FindByPlatformId(platform, id)), language.id) << id;
    }
  }
}

TEST(LanguageRegistry, AnErrorOnlyCountsTheOptionalLanguages) {
  const std::string message(LoadWith("").Choose("none", "").status().message());
  EXPECT_THAT(message, testing::ContainsRegex("rust \\(.rs\\).* and [0-9]+ optional ones"));
  EXPECT_LT(message.size(), 400);
}

TEST(Placeholders, MayHoldNulBytes) {
  const std::string folder("\0work\0", 6);
  EXPECT_THAT(Expand({"{work}", "A={work}/a"}, {{"{work}", {folder}}}),
              ElementsAre(folder, "A=" + folder + "/a"));
}

}  // namespace
}  // namespace juiz
