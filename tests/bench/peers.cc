#include "tests/bench/peers.h"

#include <curl/curl.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/bench/race.h"
#include "tests/bench/workload.h"

namespace juiz::bench {
namespace {

constexpr char kBox[] = "--box-id=999";

// With no cgroup, the limit on memory is one on mappings, and a JVM makes large ones.
constexpr char kGoJudgeCommand[] = R"({
  "args": %s, "copyIn": %s,
  "files": [{"content": %s}, {"name": "stdout", "max": 4096}, {"name": "stderr", "max": 4096}],
  "cpuLimit": 1000000000, "memoryLimit": 2147483648, "procLimit": 64})";

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<CURL> NewRequest(const std::string& url) {
  Owned<CURL> request(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(request.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(request.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(request.get(), CURLOPT_FAILONERROR, 1L);
  return request;
}

size_t Append(char* bytes, size_t size, size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, size * count);
  return size * count;
}

nlohmann::json Perform(CURL* request) {
  std::string body;
  curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, Append);
  curl_easy_setopt(request, CURLOPT_WRITEDATA, &body);
  const CURLcode code = curl_easy_perform(request);
  Require(code == CURLE_OK, absl::StrCat("go-judge: ", curl_easy_strerror(code)));
  return nlohmann::json::parse(body);
}

}  // namespace

Isolate::Isolate(std::string path, const std::filesystem::path& program) : path_(std::move(path)) {
  const Finished made = RunProgram({path_, kBox, "--init"});
  Require(made.status == 0, made.err);
  std::filesystem::copy(program, absl::StrCat(absl::StripAsciiWhitespace(made.out), "/box"));
}

Isolate::~Isolate() { RunProgram({path_, kBox, "--cleanup"}); }

void Isolate::RunZipTests(int count) const {
  SpawnForZipTests({path_, kBox, "--silent", "--no-default-dirs", "--dir=box=./box:rw", "--time=1",
                    "--mem=262144", "--meta=/dev/null", "--run", "--", "solution"},
                   count);
}

GoJudge::GoJudge(const std::string& address, const std::filesystem::path& program,
                 const std::vector<std::string>& command)
    : url_("http://" + address), command_(nlohmann::json(command).dump()) {
  const Owned<CURL> request = NewRequest(url_ + "/file");
  const Owned<curl_mime> form(curl_mime_init(request.get()), curl_mime_free);
  curl_mimepart* file = curl_mime_addpart(form.get());
  curl_mime_name(file, "file");
  curl_mime_filedata(file, program.c_str());
  curl_easy_setopt(request.get(), CURLOPT_MIMEPOST, form.get());
  file_id_ = Perform(request.get()).get<std::string>();
  files_ = nlohmann::json{{program.filename(), {{"fileId", file_id_}}}}.dump();
}

GoJudge::~GoJudge() {
  const Owned<CURL> request = NewRequest(absl::StrCat(url_, "/file/", file_id_));
  curl_easy_setopt(request.get(), CURLOPT_CUSTOMREQUEST, "DELETE");
  curl_easy_perform(request.get());
}

void GoJudge::RunZipTests(int count, int batch) const {
  const Owned<curl_slist> headers(curl_slist_append(nullptr, "Content-Type: application/json"),
                                  curl_slist_free_all);
  const Owned<CURL> request = NewRequest(url_ + "/run");
  curl_easy_setopt(request.get(), CURLOPT_HTTPHEADER, headers.get());
  std::vector<std::string> commands(batch);
  for (int first = 0; first < count; first += batch) {
    for (int i = 0; i < batch; ++i) {
      const std::string input = nlohmann::json(ZipTest(first + i).input).dump();
      commands[i] = absl::StrFormat(kGoJudgeCommand, command_, files_, input);
    }
    const std::string body = absl::StrCat(R"({"cmd": [)", absl::StrJoin(commands, ","), "]}");
    curl_easy_setopt(request.get(), CURLOPT_POSTFIELDS, body.c_str());
    const nlohmann::json results = Perform(request.get());
    for (int i = 0; i < batch; ++i) {
      const nlohmann::json& result = results.at(i);
      if (result.at("status") != "Accepted" ||
          result.at("files").at("stdout") != ZipTest(first + i).answer) {
        throw std::runtime_error("go-judge: " + result.dump());
      }
    }
  }
}

}  // namespace juiz::bench
