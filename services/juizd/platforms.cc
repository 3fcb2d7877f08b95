#include "services/juizd/platforms.h"

#include <curl/curl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/problem/package_files.h"

namespace juiz {
namespace {

// The bytes are wiped, because /proc shows the environment that a process started with.
std::string TakeVariable(const char* name) {
  char* const value = std::getenv(name);
  if (value == nullptr) return "";
  std::string text = value;
  std::memset(value, 0, text.size());
  unsetenv(name);
  return text;
}

// The lines that are not blank, of `file` if it is named and of the variable's `value` otherwise.
absl::StatusOr<Words> ReadSecret(const char* flag, const std::string& file, const char* variable,
                                 std::string value) {
  if (!file.empty()) {
    absl::StatusOr<std::string> text = ReadFile(file);
    if (!text.ok()) return Refuse(flag, ": ", text.status().message());
    if (const absl::Status is_text = CheckIsText(Content(*text)); !is_text.ok())
      return Refuse("the file of ", flag, " ", is_text.message());
    value = std::string(absl::StripPrefix(*text, kByteOrderMark));
  }
  Words lines = absl::StrSplit(value, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  for (std::string& line : lines) absl::StripAsciiWhitespace(&line);
  if (!lines.empty() && IsUtf8(value)) return lines;
  return Refuse("give the secret, in UTF-8, in the file of ", flag, " or in ", variable);
}

std::string ShortHostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return {name.data(), std::strcspn(name.data(), ".")};
}

PlatformAccess AccessOf(const Flags& flags, std::string address, std::string name) {
  return {.address = std::move(address),
          .name = std::move(name),
          .ca_file = flags.platform_ca,
          .timeout = absl::Seconds(flags.platform_seconds)};
}

bool IsUrl(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  return curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
}

absl::StatusOr<domjudge::Options> ReadDomjudge(const Flags& flags, std::string secret) {
  // The address is not shown, since it may hold a password.
  if (!MatchesAny({"http?(s)://[!/]*"}, flags.domjudge) || !IsUrl(flags.domjudge) ||
      flags.domjudge.find_first_of("@?# ") != std::string::npos)
    return Refuse(
        "--domjudge must be a URL such as https://contest.example/domjudge, with no user or "
        "password");
  domjudge::Options options{
      AccessOf(flags, flags.domjudge,
               flags.domjudge_name.empty() ? ShortHostName() : flags.domjudge_name),
      "judgehost", std::filesystem::path(flags.data) / "domjudge", flags.cache_mib * kMiB};
  if (!MatchesAny({"[a-zA-Z0-9]*([-_.a-zA-Z0-9])"}, options.access.name) ||
      options.access.name.size() > 58)
    return Refuse("--domjudge-name must have 1 to 58 letters, digits, dots, - and _");
  JUIZ_ASSIGN_OR_RETURN(Words lines,
                        ReadSecret("--domjudge-password-file", flags.domjudge_password_file,
                                   "JUIZ_DOMJUDGE_PASSWORD", std::move(secret)));
  // DOMjudge's own restapi.secret has comments, and a line with an id, a URL, a user and a
  // password.
  if (lines.size() > 1)
    std::erase_if(lines, [](const std::string& line) { return line[0] == '#'; });
  if (lines.size() != 1)
    return Refuse(
        "DOMjudge's secret must be one line: a password, or one server's line of restapi.secret");
  options.access.secret = lines[0];
  if (const Words words = SplitWords(lines[0]); words.size() >= 4 && words[1].starts_with("http")) {
    if (words.size() > 4 || lines[0][0] == '#')
      return Refuse("the server's line of restapi.secret must have four words, and no comment");
    options.user = words[2];
    options.access.secret = words[3];
  }
  if (!flags.domjudge_user.empty()) options.user = flags.domjudge_user;
  return options;
}

absl::StatusOr<dmoj::Options> ReadDmoj(const Flags& flags, std::string key) {
  if (!MatchesAny({"+([!/@ ]):+([0-9])"}, flags.dmoj) || !IsUrl("http://" + flags.dmoj))
    return Refuse("--dmoj must be the bridge's HOST:PORT, such as dmoj.example:9999");
  dmoj::Options options{AccessOf(flags, flags.dmoj, flags.dmoj_name), flags.dmoj_tls};
  JUIZ_ASSIGN_OR_RETURN(const Words lines, ReadSecret("--dmoj-key-file", flags.dmoj_key_file,
                                                      "JUIZ_DMOJ_KEY", std::move(key)));
  if (lines.size() != 1) return Refuse("DMOJ's key must be one line, with nothing else");
  options.access.secret = lines[0];
  for (const std::string& folder : flags.dmoj_problems) {
    std::error_code error;
    options.problem_folders.push_back(std::filesystem::canonical(folder, error));
    if (!std::filesystem::is_directory(folder, error))
      return Refuse("--dmoj-problems: ", folder, " is not a folder");
  }
  return options;
}

}  // namespace

absl::StatusOr<Platforms> Platforms::Read(const Flags& flags) {
  std::string secret = TakeVariable("JUIZ_DOMJUDGE_PASSWORD");
  std::string key = TakeVariable("JUIZ_DMOJ_KEY");
  if (!flags.platform_ca.empty() &&
      !absl::StrContains(ReadFile(flags.platform_ca).value_or(""), "-----BEGIN "))
    return Refuse("--platform-ca: ", flags.platform_ca, " cannot be read, or is not in PEM");
  Platforms platforms;
  if (!flags.domjudge.empty()) {
    JUIZ_ASSIGN_OR_RETURN(platforms.domjudge_, ReadDomjudge(flags, std::move(secret)));
    platforms.statuses_.emplace_back("DOMjudge");
  }
  if (!flags.dmoj.empty()) {
    JUIZ_ASSIGN_OR_RETURN(platforms.dmoj_, ReadDmoj(flags, std::move(key)));
    platforms.statuses_.emplace_back("DMOJ");
  }
  return platforms;
}

absl::StatusOr<Workers> Platforms::Start(Judge& judge, Library& library) {
  Workers workers;
  if (statuses_.empty()) return workers;
  if (judge.slots() == 0) return Refuse("a server with no slots cannot judge for a platform");
  JUIZ_RETURN_IF_ERROR(judge.CheckCanRunPrograms());
  if (domjudge_) workers.push_back(domjudge::StartWorker(judge, statuses_.front(), *domjudge_));
  if (dmoj_) workers.push_back(dmoj::StartWorker(judge, library, statuses_.back(), *dmoj_));
  return workers;
}

}  // namespace juiz
