#include "services/workers/domjudge/client.h"

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/base/units.h"

namespace juiz::domjudge {
namespace {

// A test's two files come in one reply.
constexpr size_t kMaxReplyBytes = 3 * kGiB / 2;
// A transfer that is slower than this for the whole timeout is given up.
constexpr long kLeastBytesPerSecond = 1024;
constexpr int kDeepestReply = 16;

std::string Encode(const Form& form) {
  std::string text;
  for (const auto& [name, value] : form) {
    const std::unique_ptr<char, void (*)(void*)> escaped(
        curl_easy_escape(nullptr, value.c_str(), static_cast<int>(value.size())), curl_free);
    absl::StrAppend(&text, text.empty() ? "" : "&", name, "=", escaped.get());
  }
  return text;
}

size_t Gather(char* bytes, size_t /*one*/, size_t size, void* target) {
  auto& body = *static_cast<std::string*>(target);
  if (body.size() + size > kMaxReplyBytes) return 0;
  body.append(bytes, size);
  return size;
}

}  // namespace

absl::StatusOr<Json> ReadReply(const Access& access, const Request& request, const Reply& reply) {
  const std::string server = "the server at " + access.address;
  if (reply.status == 0)
    return absl::UnavailableError(absl::StrCat("no reply from ", server, ": ", reply.body));
  if (reply.status == 401) {
    return absl::UnauthenticatedError(
        absl::StrCat(server, " refuses the password of the user ", Quoted(access.user)));
  }
  if (reply.status == 403) {
    return absl::UnauthenticatedError(absl::StrCat(
        server, " does not give the user ", Quoted(access.user), " the role of a judgehost"));
  }
  if (reply.status / 100 == 3) {
    return absl::FailedPreconditionError(absl::StrCat(
        server, " redirects to ", Quoted(reply.body, 200), "; give its final address"));
  }
  if (reply.status == 204) return Json();
  const auto is_shallow = [](int depth, auto, auto&) { return depth <= kDeepestReply; };
  Json json = Json::parse(reply.body, is_shallow, /*allow_exceptions=*/false);
  if (reply.status == 200 && !json.is_discarded()) return json;
  const std::string message = TextIn(json, "message");
  const bool is_away = reply.status >= 502 && reply.status <= 504;
  return absl::Status(reply.status == 404 ? absl::StatusCode::kNotFound
                      : is_away           ? absl::StatusCode::kUnavailable
                                          : absl::StatusCode::kUnknown,
                      absl::StrCat(server, " answers ", request.path, " with ",
                                   reply.status == 200 ? "something that is not JSON"
                                                       : absl::StrCat("status ", reply.status),
                                   message.empty() ? "" : ": " + Quoted(message, 200)));
}

std::string TextIn(const Json& object, const char* name) {
  const auto found = object.find(name);
  if (found == object.end()) return "";
  return found->is_string() ? found->get<std::string>() : found->is_number() ? found->dump() : "";
}

// Few servers answer the "Expect: 100-continue" that libcurl sends before a large body.
Client::Client(const Access& access, const Cancellation& cancellation)
    : access_(access),
      headers_(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all),
      handle_(MakeCurlHandle(access, cancellation)) {
  CURL* const handle = handle_.get();
  curl_easy_setopt(handle, CURLOPT_USERNAME, access.user.c_str());
  curl_easy_setopt(handle, CURLOPT_PASSWORD, access.secret.c_str());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "juiz");
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, kLeastBytesPerSecond);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, absl::ToInt64Seconds(access.timeout));
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, Gather);
}

Reply Client::Send(const Request& request) {
  CURL* const handle = handle_.get();
  Reply reply;
  const std::string form = Encode(request.form);
  curl_easy_setopt(handle, CURLOPT_URL, (access_.address + request.path).c_str());
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, form.c_str());
  if (request.method == "GET") curl_easy_setopt(handle, CURLOPT_HTTPGET, 1L);
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  // If a kept connection closes with no reply, libcurl would send the request again by itself.
  int sendings = 0;
  const curl_prereq_callback count = [](void* counter, auto...) -> int {
    return ++*static_cast<int*>(counter) > 1 ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  };
  curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, request.method == "POST" ? count : nullptr);
  curl_easy_setopt(handle, CURLOPT_PREREQDATA, &sendings);
  if (const CURLcode code = curl_easy_perform(handle); code != CURLE_OK)
    return {0, DescribeCurlError(sendings > 1 ? CURLE_GOT_NOTHING : code), sendings > 0};
  long status = 0;
  const char* target = nullptr;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &target);
  reply.status = static_cast<int>(status);
  if (target != nullptr) reply.body = target;
  return reply;
}

}  // namespace juiz::domjudge
