#ifndef JUIZ_SERVICES_WORKERS_CURL_HANDLE_H_
#define JUIZ_SERVICES_WORKERS_CURL_HANDLE_H_

#include <curl/curl.h>

#include <memory>

#include "services/base/cancellation.h"
#include "services/workers/worker.h"

namespace juiz {

using CurlHandle = std::unique_ptr<CURL, void (*)(CURL*)>;

// A handle that goes straight to the platform and checks its certificate. A transfer ends within a
// second of `cancellation`, which must outlive the handle.
inline CurlHandle MakeCurlHandle(const PlatformAccess& access, const Cancellation& cancellation) {
  CurlHandle owned(curl_easy_init(), curl_easy_cleanup);
  CURL* const handle = owned.get();
  const curl_xferinfo_callback is_cancelled = [](void* flag, auto...) -> int {
    return static_cast<const Cancellation*>(flag)->cancelled() ? 1 : 0;
  };
  curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  // Otherwise a timeout waits for the name's lookup to end.
  curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, absl::ToInt64Milliseconds(access.timeout));
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, is_cancelled);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &cancellation);
  if (!access.ca_file.empty()) {
    curl_easy_setopt(handle, CURLOPT_CAINFO, access.ca_file.c_str());
    curl_easy_setopt(handle, CURLOPT_CAPATH, nullptr);
  }
  return owned;
}

// Why a transfer failed, in words that stay the same from one try to the next.
inline std::string DescribeCurlError(CURLcode code) {
  if (code != CURLE_PEER_FAILED_VERIFICATION) return curl_easy_strerror(code);
  return "its certificate is not trusted, or is for another name; if a private authority signed "
         "it, give --platform-ca";
}

}  // namespace juiz

#endif  // JUIZ_SERVICES_WORKERS_CURL_HANDLE_H_
