#include "services/workers/domjudge/downloads.h"

#include <openssl/evp.h>

#include <regex>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/problem/formats/programs.h"
#include "services/runner/program/sources.h"

namespace juiz::domjudge {
namespace {

struct ServedFile {
  std::string name;
  std::string bytes;
  bool executable = false;
};

std::string Md5(absl::string_view bytes) {
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  EVP_Digest(bytes.data(), bytes.size(), digest, &size, EVP_md5(), nullptr);
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest), size});
}

absl::StatusOr<std::vector<ServedFile>> GetFiles(Client& client, const std::string& kind,
                                                 const std::string& id) {
  const std::string path = absl::StrCat("judgehosts/get_files/", kind, "/", id);
  JUIZ_ASSIGN_OR_RETURN(const Json list, client.Call({"GET", path}));
  absl::Status malformed = absl::DataLossError("the reply to " + path + " is malformed");
  if (!list.is_array() || list.empty()) return malformed;
  std::vector<ServedFile> files;
  for (const Json& item : list) {
    ServedFile& file = files.emplace_back(ServedFile{TextIn(item, "filename")});
    const auto content = item.find("content");
    if (!IsPlainPath(file.name) || content == item.end() || !content->is_string() ||
        !absl::Base64Unescape(content->get_ref<const std::string&>(), &file.bytes))
      return malformed;
    file.executable = item.value("is_executable", Json()) == true;
  }
  return files;
}

absl::StatusOr<Build> AsBuild(const std::vector<ServedFile>& files) {
  Build build{.succeeded = true};
  for (const ServedFile& file : files) {
    JUIZ_ASSIGN_OR_RETURN(Fd content, MakeSealedFile(file.bytes));
    build.files.push_back({file.name, std::move(content), file.executable});
  }
  return build;
}

Content ContentAt(const std::filesystem::path& path) {
  std::error_code error;
  return Content::AtPath(path, static_cast<int64_t>(std::filesystem::file_size(path, error)));
}

// A shell between the sandbox and the program would only cost time, which the program would pay.
bool OnlyRedirects(const std::string& script) {
  std::string statements;
  for (const absl::string_view line : absl::StrSplit(script, '\n')) {
    if (!absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), "#"))
      std::ranges::copy_if(line, std::back_inserter(statements),
                           [](char c) { return c != ';' && !absl::ascii_isspace(c); });
  }
  static const std::regex kForm(R"((\w+)="\$1"shift(\w+)="\$1"shiftexec"\$@"<"\$\1">"\$\2")");
  return statements.size() < 200 && std::regex_match(statements, kForm);
}

}  // namespace

absl::StatusOr<std::vector<CodeFile>> Downloads::GetSources(const Task& task) {
  JUIZ_ASSIGN_OR_RETURN(auto files, GetFiles(client_, "source", task.submission));
  std::vector<CodeFile> sources;
  sources.reserve(files.size());
  for (ServedFile& file : files) sources.push_back({file.name, Content(std::move(file.bytes))});
  return sources;
}

absl::StatusOr<TestFiles> Downloads::GetTest(const Task& task) {
  const auto download = [&]() -> absl::StatusOr<Build> {
    absl::StatusOr<std::vector<ServedFile>> files = GetFiles(client_, "testcase", task.test);
    if (!files.ok()) return BlameTest(task, files.status());
    std::ranges::sort(*files, {}, &ServedFile::name);
    if (files->size() == 2 && files->at(0).name == "input" && files->at(1).name == "output" &&
        Md5(files->at(0).bytes) + "_" + Md5(files->at(1).bytes) == task.test_hash)
      return AsBuild(*files);
    return BlameTest(task,
                     absl::DataLossError(absl::StrCat(
                         "the files of test case ", task.test,
                         " do not have the task's hash, as when they change during a judging")));
  };
  JUIZ_ASSIGN_OR_RETURN(const BuildCache::Result kept,
                        cache_.Get(Digest("test " + task.test_hash), cancellation_, download));
  return TestFiles{ContentAt(kept.entry->files / "input"), ContentAt(kept.entry->files / "output"),
                   kept.entry};
}

absl::StatusOr<Package> Downloads::GetScriptFiles(const Script& script) {
  const auto download = [&]() -> absl::StatusOr<Build> {
    absl::StatusOr<std::vector<ServedFile>> files = GetFiles(client_, script.kind, script.id);
    if (!files.ok()) return Blame(script, files.status());
    std::ranges::sort(*files, {}, &ServedFile::name);
    std::string hashes;
    for (const ServedFile& file : *files)
      absl::StrAppend(&hashes, Md5(file.bytes), file.name, file.executable ? "1" : "");
    if (Md5(hashes) == script.hash) return AsBuild(*files);
    return Blame(script,
                 absl::DataLossError(absl::StrCat("the files of ", script.kind, " script ",
                                                  script.id, " do not have the task's hash")));
  };
  JUIZ_ASSIGN_OR_RETURN(const BuildCache::Result kept,
                        cache_.Get(Digest("script " + script.hash), cancellation_, download));
  Package package;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator item(kept.entry->files, error);
       !error && item != end(item); item.increment(error)) {
    if (!item->is_regular_file(error)) continue;
    JUIZ_ASSIGN_OR_RETURN(std::string bytes, ReadFile(item->path()));
    package["script/" + item->path().lexically_relative(kept.entry->files).native()] = {
        Content(std::move(bytes))};
  }
  JUIZ_RETURN_IF_ERROR(kept.entry->Check());
  return package;
}

absl::StatusOr<BuiltScript> Downloads::GetScript(const Script& script) {
  JUIZ_ASSIGN_OR_RETURN(Package package, GetScriptFiles(script));
  const auto run = package.find("script/run");
  const std::string text = run == package.end() ? "" : *run->second.content.in_memory();
  // A package's binaries are left out of its programs, but this one is all that the jury gave.
  if (text.starts_with("\177ELF") && !package.contains("script/build")) {
    package["script/run.binary"] = package.extract(run).mapped();
    package["script/build"] = {Content("mv run.binary run\n")};
  }
  const auto broken = [&](absl::string_view log) {
    return Blame(script,
                 Broken(absl::StrCat("cannot build ", script.kind, " script ", script.id), log));
  };
  const absl::StatusOr<Code> code = ReadProgram(package, judge_.languages(), "script/");
  if (!code.ok()) return broken(code.status().message());
  const absl::StatusOr<CodeCompiler::Build> build = judge_.InSlot(caller_, [&] {
    return judge_.compiler().Compile(*code, script.limits, cancellation_, {.is_jury_code = true});
  });
  if (!build.ok()) return broken(build.status().message());
  if (build->result.verdict() == v1::VERDICT_JUDGE_ERROR)
    return absl::InternalError(build->result.log());
  if (build->program == nullptr) return broken(build->result.log());
  return BuiltScript{build->program, OnlyRedirects(text)};
}

}  // namespace juiz::domjudge
