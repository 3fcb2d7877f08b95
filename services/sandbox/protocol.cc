#include "services/sandbox/protocol.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace juiz::protocol {
namespace {

struct alignas(cmsghdr) ControlBuffer {
  char bytes[CMSG_SPACE(kMaxDescriptors * sizeof(int))];
};

}  // namespace

bool Send(int socket, std::string_view message, std::span<const int> descriptors) {
  if (message.size() > kMaxMessageBytes || descriptors.size() > kMaxDescriptors) {
    errno = E2BIG;
    return false;
  }
  iovec data{const_cast<char*>(message.data()), message.size()};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1};
  ControlBuffer control{};
  if (!descriptors.empty()) {
    header.msg_control = &control;
    header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  }
  return TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) >= 0;
}

Inbox::Inbox(int socket)
    : socket_(socket), buffer_(std::make_unique_for_overwrite<char[]>(kMaxMessageBytes)) {}

Inbox::~Inbox() { CloseDescriptors(); }

bool Inbox::Receive() {
  CloseDescriptors();
  iovec data{buffer_.get(), kMaxMessageBytes};
  ControlBuffer control;
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  ssize_t size = 0;
  // A peer that exits with messages unread shows as one ECONNRESET, ahead of its last words.
  do {
    size = recvmsg(socket_, &header, MSG_CMSG_CLOEXEC);
  } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
  if (size == 0) errno = EPIPE;
  if (size <= 0) return false;
  size_ = size;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    descriptors_.resize((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(descriptors_.data(), CMSG_DATA(rights), descriptors_.size() * sizeof(int));
  }
  if ((header.msg_flags & MSG_CTRUNC) == 0) return true;
  errno = EMFILE;
  return false;
}

std::vector<int> Inbox::TakeDescriptors() { return std::exchange(descriptors_, {}); }

void Inbox::CloseDescriptors() {
  for (const int descriptor : TakeDescriptors()) close(descriptor);
}

}  // namespace juiz::protocol
