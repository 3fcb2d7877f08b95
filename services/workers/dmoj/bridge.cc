#include "services/workers/dmoj/bridge.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <zlib.h>

#include <array>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/base/units.h"

namespace juiz::dmoj {
namespace {

constexpr size_t kLengthBytes = sizeof(uint32_t);
// The bridge has the same limit.
constexpr size_t kMaxFrameBytes = 8 * kMiB;
constexpr size_t kMaxPacketBytes = 64 * kMiB;
constexpr int kDeepestPacket = 16;

absl::Status NotTheProtocol() {
  return absl::DataLossError(
      "what came is not DMOJ's protocol; the address must be the bridge's port for judges");
}

std::string Frame(const Packet& packet) {
  const std::string text = packet.dump(-1, ' ', false, Packet::error_handler_t::replace);
  uLongf size = compressBound(text.size());
  std::string frame(kLengthBytes + size, '\0');
  compress(reinterpret_cast<Bytef*>(&frame[kLengthBytes]), &size,
           reinterpret_cast<const Bytef*>(text.data()), text.size());
  const uint32_t length = htonl(size);
  std::memcpy(frame.data(), &length, kLengthBytes);
  frame.resize(kLengthBytes + size);
  return frame;
}

absl::StatusOr<Packet> Unframe(absl::string_view compressed) {
  std::string text;
  int status = Z_BUF_ERROR;
  for (size_t room = 64 * kKiB; status == Z_BUF_ERROR && room <= kMaxPacketBytes; room *= 4) {
    text.resize(room);
    uLongf size = room;
    status = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                        reinterpret_cast<const Bytef*>(compressed.data()), compressed.size());
    text.resize(size);
  }
  const auto is_shallow = [](int depth, auto, auto&) { return depth <= kDeepestPacket; };
  Packet packet = Packet::parse(text, is_shallow, /*allow_exceptions=*/false);
  if (status != Z_OK || !packet.is_object() || !packet["name"].is_string()) return NotTheProtocol();
  return packet;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Bridge>> Bridge::Connect(const PlatformAccess& access, bool uses_tls,
                                                        const Cancellation& cancellation) {
  // The scheme only tells libcurl whether to start TLS. No HTTP is spoken.
  CurlHandle handle = MakeCurlHandle(access, cancellation);
  const std::string url = (uses_tls ? "https://" : "http://") + access.address;
  curl_easy_setopt(handle.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle.get(), CURLOPT_CONNECT_ONLY, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_SSL_ENABLE_ALPN, 0L);
  if (const CURLcode code = curl_easy_perform(handle.get()); code != CURLE_OK) {
    return absl::UnavailableError(
        absl::StrCat("cannot reach the bridge at ", access.address, ": ", DescribeCurlError(code)));
  }
  Fd wake(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!wake.valid()) return ErrnoError("cannot wait for the bridge");
  return std::unique_ptr<Bridge>(new Bridge(std::move(handle), std::move(wake), access.timeout));
}

Bridge::Bridge(CurlHandle handle, Fd wake, absl::Duration timeout)
    : handle_(std::move(handle)),
      wake_(std::move(wake)),
      timeout_(timeout),
      heard_at_(SteadyNow()) {}

void Bridge::Send(const Packet& packet) {
  const std::string frame = Frame(packet);
  const std::lock_guard lock(mutex_);
  queued_ += frame;
  eventfd_write(wake_.get(), 1);
}

bool Bridge::has_unsent() const {
  const std::lock_guard lock(mutex_);
  return !sending_.empty() || !queued_.empty();
}

absl::StatusOr<std::vector<Packet>> Bridge::Exchange(absl::Duration wait) {
  curl_socket_t socket = CURL_SOCKET_BAD;
  curl_easy_getinfo(handle_.get(), CURLINFO_ACTIVESOCKET, &socket);
  const short wanted = has_unsent() ? POLLIN | POLLOUT : POLLIN;
  std::array<pollfd, 2> events = {{{socket, wanted, 0}, {wake_.get(), POLLIN, 0}}};
  poll(events.data(), events.size(), static_cast<int>(absl::ToInt64Milliseconds(wait)));
  eventfd_t wakes = 0;
  eventfd_read(wake_.get(), &wakes);

  std::vector<Packet> packets;
  absl::Status status = Receive(packets);
  // The end of the connection is found again by the next call.
  if (!packets.empty() && absl::IsAborted(status)) return packets;
  JUIZ_RETURN_IF_ERROR(status);
  JUIZ_RETURN_IF_ERROR(Flush());
  if (!packets.empty()) heard_at_ = SteadyNow();
  if (SteadyNow() - heard_at_ < timeout_) return packets;
  return absl::DeadlineExceededError(
      absl::StrCat("the bridge was silent for ", absl::ToDoubleSeconds(timeout_), " s"));
}

absl::Status Bridge::Flush() {
  while (true) {
    if (const std::lock_guard lock(mutex_); sending_.empty()) sending_.swap(queued_);
    if (sending_.empty()) return absl::OkStatus();
    size_t sent = 0;
    const CURLcode code = curl_easy_send(handle_.get(), sending_.data(), sending_.size(), &sent);
    if (code == CURLE_AGAIN) return absl::OkStatus();
    if (code != CURLE_OK) return absl::AbortedError("the bridge closed the connection");
    sending_.erase(0, sent);
  }
}

absl::Status Bridge::Receive(std::vector<Packet>& packets) {
  // One that never stops sending must not keep the answers from going out.
  constexpr size_t kMostAtOnce = 1024;
  std::array<char, 64 * kKiB> buffer;
  while (packets.size() < kMostAtOnce) {
    size_t size = 0;
    const CURLcode code = curl_easy_recv(handle_.get(), buffer.data(), buffer.size(), &size);
    if (code == CURLE_AGAIN) break;
    if (code != CURLE_OK || size == 0)
      return absl::AbortedError("the bridge closed the connection");
    received_.append(buffer.data(), size);
    while (received_.size() >= kLengthBytes) {
      uint32_t length = 0;
      std::memcpy(&length, received_.data(), kLengthBytes);
      length = ntohl(length);
      if (length > kMaxFrameBytes) return NotTheProtocol();
      if (received_.size() < kLengthBytes + length) break;
      JUIZ_ASSIGN_OR_RETURN(Packet packet, Unframe({&received_[kLengthBytes], length}));
      packets.push_back(std::move(packet));
      received_.erase(0, kLengthBytes + length);
    }
  }
  return absl::OkStatus();
}

}  // namespace juiz::dmoj
