#include "services/queue/webhook/sender.h"

#include <curl/curl.h>

#include <algorithm>
#include <optional>

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/disclosure.h"
#include "services/queue/events.h"
#include "services/store/deliveries.h"
#include "services/store/submission_rows.h"

namespace juiz {
namespace {

constexpr int64_t kMostAtOnce = 512;
// A receiver that has this many under way gets no more, so one that hangs holds up no other.
constexpr int64_t kMostForOne = 32;

constexpr absl::Duration kPollEvery = absl::Milliseconds(500);
// Waits double from a second to this, so the tries span about three days.
constexpr absl::Duration kLongestWait = absl::Hours(1);

constexpr int kGone = 410;

DeliveryResult Failure(const DueDelivery& delivery, std::string error,
                       absl::Duration asked_wait = {}) {
  absl::BitGen random;
  const absl::Duration wait =
      absl::Seconds(int64_t{1} << std::min<int64_t>(delivery.tries - 1, 20));
  return {.state = delivery.tries < kMostDeliveryTries ? v1::Delivery::STATE_PENDING
                                                       : v1::Delivery::STATE_FAILED,
          .error = std::move(error),
          // Spread out, so that a receiver that comes back does not get them all at once.
          .retry_after =
              std::min(std::max(wait, asked_wait), kLongestWait) * absl::Uniform(random, 1.0, 1.2)};
}

DeliveryResult ResultOf(const DueDelivery& delivery, CURL* handle, CURLcode code) {
  long status = 0;
  curl_off_t asked_seconds = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &asked_seconds);
  // The status is the answer, whatever became of the body.
  if (status / 100 == 2) return {};
  if (status < 200) return Failure(delivery, curl_easy_strerror(code));
  DeliveryResult result = Failure(
      delivery,
      absl::StrCat("status ", status, status / 100 == 3 ? "; redirects are not followed" : ""),
      absl::Seconds(asked_seconds));
  if (status == kGone) result.state = v1::Delivery::STATE_FAILED;
  return result;
}

std::shared_ptr<void> StartCurl() {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return {curl_multi_init(), curl_multi_cleanup};
}

}  // namespace

struct WebhookSender::Transfer {
  DueDelivery delivery;
  std::shared_ptr<curl_slist> headers;
  std::shared_ptr<CURL> handle;
  std::optional<DeliveryResult> result;
};

WebhookSender::WebhookSender(Database& database, WebhookHosts hosts,
                             std::vector<std::string> secrets,
                             std::map<std::string, WebhookFormat> formats)
    : database_(database),
      hosts_(std::move(hosts)),
      secrets_(std::move(secrets)),
      formats_(std::move(formats)),
      curl_(StartCurl()),
      loop_([this] { return Step(); }),
      listening_(database.Listen([this](absl::string_view news) {
        if (news != kDeliveryDue) return;
        more_may_be_due_ = true;
        loop_.Wake();
      })) {}

WebhookSender::~WebhookSender() {
  loop_.Stop();
  for (Transfer& transfer : transfers_) {
    if (!transfer.result) transfer.result = {v1::Delivery::STATE_PENDING, "the server stopped"};
  }
  // If this fails, they fall due when their term ends.
  if (!transfers_.empty()) Exchange(/*claiming=*/false).IgnoreError();
}

absl::Duration WebhookSender::Step() {
  Drive();
  const auto has_ended = [](const Transfer& transfer) { return transfer.result.has_value(); };
  const bool any_ended = std::ranges::any_of(transfers_, has_ended);
  const bool claiming =
      std::ranges::count_if(transfers_, std::not_fn(has_ended)) < kMostAtOnce &&
      (more_may_be_due_.exchange(false) || any_ended || SteadyNow() >= next_poll_);
  if (claiming) next_poll_ = SteadyNow() + kPollEvery;
  // A failing store is not logged here, since the queue logs it.
  if (claiming && !Exchange(/*claiming=*/true).ok()) return kPollEvery;
  return transfers_.empty() ? next_poll_ - SteadyNow() : absl::ZeroDuration();
}

void WebhookSender::Drive() {
  if (transfers_.empty()) return;
  int count = 0;
  curl_multi_poll(curl_.get(), nullptr, 0, /*timeout_ms=*/20, nullptr);
  curl_multi_perform(curl_.get(), &count);
  while (const CURLMsg* message = curl_multi_info_read(curl_.get(), &count)) {
    for (Transfer& transfer : transfers_) {
      if (transfer.handle.get() != message->easy_handle) continue;
      transfer.result = ResultOf(transfer.delivery, message->easy_handle, message->data.result);
    }
  }
}

absl::Status WebhookSender::Exchange(bool claiming) {
  std::vector<DueDelivery> due;
  int64_t room = kMostAtOnce;
  std::map<std::string, int64_t> under_way;
  std::string busy;
  for (const Transfer& transfer : transfers_) {
    if (transfer.result) continue;
    --room;
    const std::string receiver = ReceiverOf(transfer.delivery.url);
    if (++under_way[receiver] == kMostForOne) busy += receiver;
  }
  room = std::min(room, kMostForOne);
  const auto exchange = [&](Sql& sql) -> absl::Status {
    for (const Transfer& transfer : transfers_) {
      if (transfer.result)
        JUIZ_RETURN_IF_ERROR(SettleDelivery(sql, transfer.delivery, *transfer.result));
    }
    if (!claiming) return absl::OkStatus();
    JUIZ_ASSIGN_OR_RETURN(due,
                          ClaimDeliveries(sql, room, busy, kDeliveryTimeout + absl::Seconds(5)));
    return absl::OkStatus();
  };
  JUIZ_RETURN_IF_ERROR(database_.Write(exchange));
  transfers_.remove_if([](const Transfer& transfer) {
    if (!transfer.result) return false;
    const std::string& id = transfer.delivery.submission.id();
    if (transfer.result->state == v1::Delivery::STATE_DELIVERED) {
      LogEvent("webhook_delivered", id, {{"tries", transfer.delivery.tries}});
    } else {
      LogEvent("webhook_failed", id,
               {{"tries", transfer.delivery.tries}, {"reason", transfer.result->error}},
               /*is_warning=*/true);
    }
    return true;
  });
  if (claiming && std::ssize(due) == room) more_may_be_due_ = true;
  for (DueDelivery& delivery : due) Begin(transfers_.emplace_back(Transfer{std::move(delivery)}));
  return absl::OkStatus();
}

void WebhookSender::Begin(Transfer& transfer) {
  DueDelivery& delivery = transfer.delivery;
  // The list may have changed since the submission came.
  if (const absl::Status allowed = hosts_.Check(delivery.url); !allowed.ok()) {
    transfer.result = Failure(delivery, Printable(allowed.message()));
    return;
  }
  if (!delivery.origin.empty() && !formats_.contains(delivery.origin)) {
    transfer.result = Failure(delivery, "this server lacks the API " + Quoted(delivery.origin));
    return;
  }
  const WebhookFormat format = delivery.origin.empty() ? WebhookFormat{"POST", DescribeVerdict}
                                                       : formats_.at(delivery.origin);
  Disclose({delivery.submission.owner(), Role::kSubmitter, delivery.feedback}, delivery.submission);
  const std::string body = format.write_body(delivery.submission);
  // Few receivers answer the "Expect: 100-continue" that libcurl sends before a large body.
  curl_slist* headers = curl_slist_append(nullptr, "Expect:");
  for (const std::string& header : WebhookHeaders(delivery.submission, body, secrets_, absl::Now()))
    headers = curl_slist_append(headers, header.c_str());
  transfer.headers.reset(headers, curl_slist_free_all);
  transfer.handle.reset(curl_easy_init(), [curl = curl_](CURL* handle) {
    curl_multi_remove_handle(curl.get(), handle);
    curl_easy_cleanup(handle);
  });

  CURL* handle = transfer.handle.get();
  // The body is not wanted, and may have no end.
  const curl_write_callback stop_reading = [](char*, size_t, size_t, void*) { return size_t{0}; };
  curl_easy_setopt(handle, CURLOPT_URL, delivery.url.c_str());
  curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 0L);
  // A proxy from the environment is no host that the operator listed.
  curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  // Otherwise a timeout waits for the name's lookup to end, and every other webhook with it.
  curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(kDeliveryTimeout));
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "juiz");
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(handle, CURLOPT_COPYPOSTFIELDS, body.c_str());
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, format.method.c_str());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, stop_reading);
  if (const CURLMcode code = curl_multi_add_handle(curl_.get(), handle); code != CURLM_OK) {
    transfer.result = Failure(delivery, curl_multi_strerror(code));
  }
}

}  // namespace juiz
