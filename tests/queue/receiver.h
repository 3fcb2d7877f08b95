#ifndef JUIZ_TESTS_QUEUE_RECEIVER_H_
#define JUIZ_TESTS_QUEUE_RECEIVER_H_

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/fd.h"

namespace juiz {

// Takes webhooks on loopback. It has its port from the start, but refuses connections until it is
// opened.
class Receiver {
 public:
  struct Request {
    std::string line;
    std::map<std::string, std::string> headers;
    std::string body;
  };

  Receiver() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    host_ = absl::StrCat("127.0.0.1:", ntohs(address.sin_port));
  }

  const std::string& host() const { return host_; }
  void Open() { listen(socket_.get(), 128); }
  bool IsCalled(int milliseconds) const {
    pollfd waiting{socket_.get(), POLLIN, 0};
    return poll(&waiting, 1, milliseconds) == 1;
  }

  // `reply` is a status, and any headers.
  Request Answer(const std::string& reply) const {
    if (!IsCalled(60'000)) throw std::runtime_error("no webhook came");
    const Fd connection(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    std::string text;
    for (char c = 0; !text.ends_with("}}") && read(connection.get(), &c, 1) == 1;) text += c;
    const std::string response = "HTTP/1.1 " + reply + "\r\nConnection: close\r\n\r\n";
    EXPECT_EQ(send(connection.get(), response.data(), response.size(), MSG_NOSIGNAL),
              std::ssize(response));

    const std::vector<std::string> lines = absl::StrSplit(text, "\r\n");
    Request request{.line = lines.front(), .body = lines.back()};
    for (const std::string& line : lines) {
      const std::pair<std::string, std::string> header =
          absl::StrSplit(line, absl::MaxSplits(": ", 1));
      request.headers[absl::AsciiStrToLower(header.first)] = header.second;
    }
    return request;
  }

 private:
  const Fd socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string host_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_QUEUE_RECEIVER_H_
