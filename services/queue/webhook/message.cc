#include "services/queue/webhook/message.h"

#include <google/protobuf/util/time_util.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/files.h"
#include "services/base/text.h"

namespace juiz {

absl::StatusOr<std::vector<std::string>> ReadWebhookSecrets(const std::filesystem::path& file) {
  const absl::StatusOr<std::string> text = ReadFile(file);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  absl::Status unusable = absl::InvalidArgumentError(
      file.native() +
      " must hold, in ASCII, whsec_ and 24 to 64 bytes in base 64; make one with: "
      "echo whsec_$(openssl rand -base64 32)");
  std::vector<std::string> secrets;
  for (absl::string_view word : absl::StrSplit(absl::StripPrefix(*text, kByteOrderMark),
                                               absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    std::string& secret = secrets.emplace_back();
    if (!absl::ConsumePrefix(&word, "whsec_") || !absl::Base64Unescape(word, &secret) ||
        secret.size() < 24 || secret.size() > 64) {
      return unusable;
    }
  }
  if (secrets.empty()) return unusable;
  return secrets;
}

std::string Sign(const std::vector<std::string>& secrets, const std::string& id, absl::Time time,
                 const std::string& body) {
  const std::string signed_text = absl::StrCat(id, ".", absl::ToUnixSeconds(time), ".", body);
  return absl::StrJoin(secrets, " ", [&](std::string* out, const std::string& secret) {
    unsigned char code[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
         reinterpret_cast<const unsigned char*>(signed_text.data()), signed_text.size(), code,
         &size);
    absl::StrAppend(out, "v1,", absl::Base64Escape(std::string(code, code + size)));
  });
}

std::string DescribeVerdict(const v1::Submission& submission) {
  using Json = nlohmann::ordered_json;
  const v1::Judgement& judgement = submission.judgement();
  const v1::Summary& summary = judgement.summary();
  Json data = {{"id", submission.id()},
               {"attempt", judgement.attempt()},
               {"owner", submission.owner()},
               {"problem", submission.problem()},
               {"language", submission.language()},
               {"verdict", Verdict_Name(summary.verdict())}};
  if (submission.feedback_level() != v1::FEEDBACK_LEVEL_VERDICT) {
    data["score"] = summary.score();
    data["maxScore"] = summary.max_score();
  }
  if (submission.has_feedback_level()) {
    data["feedbackLevel"] = FeedbackLevel_Name(submission.feedback_level());
  } else {
    data["passed"] = summary.passed();
    data["total"] = summary.total();
  }
  if (judgement.has_cpu_seconds()) data["cpuSeconds"] = judgement.cpu_seconds();
  if (judgement.has_memory_bytes()) data["memoryBytes"] = judgement.memory_bytes();
  const Json event = {{"type", "submission.judged"},
                      {"timestamp", google::protobuf::util::TimeUtil::ToString(
                                        submission.has_feedback_level() ? submission.create_time()
                                                                        : judgement.end_time())},
                      {"data", data}};
  return event.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> WebhookHeaders(const v1::Submission& submission, const std::string& body,
                                        const std::vector<std::string>& secrets, absl::Time now) {
  const std::string id = absl::StrCat(submission.id(), "_", submission.judgement().attempt());
  return {"content-type: application/json", "webhook-id: " + id,
          absl::StrCat("webhook-timestamp: ", absl::ToUnixSeconds(now)),
          "webhook-signature: " + Sign(secrets, id, now, body)};
}

}  // namespace juiz
