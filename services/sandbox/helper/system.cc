#include "services/sandbox/helper/system.h"

#include <dirent.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "services/sandbox/protocol.h"

namespace juiz::helper {
namespace {

std::function<void()> before_failing;

}  // namespace

void BeforeFailing(std::function<void()> action) { before_failing = std::move(action); }

void Fail(std::string what, int error) {
  if (before_failing) before_failing();
  protocol::Send(protocol::kHelperSocket,
                 protocol::Encode(protocol::Failure{std::move(what), error}));
  _exit(1);
}

Descriptor MustOpen(const std::string& path, int flags, int folder) {
  return Descriptor(Check(openat(folder, path.c_str(), flags | O_CLOEXEC, 0644), "open", path));
}

struct stat Examine(const Descriptor& file) {
  struct stat facts{};
  fstat(*file, &facts);
  return facts;
}

std::string ReadText(const Descriptor& file) {
  char buffer[4096];
  const ssize_t size = pread(*file, buffer, sizeof buffer, 0);
  return {buffer, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

std::string ReadText(const std::string& path, int folder) {
  return ReadText(Descriptor(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC)));
}

void WriteText(const std::string& path, std::string_view text, int folder) {
  Check(write(*MustOpen(path, O_WRONLY, folder), text.data(), text.size()), "write", path);
}

int64_t NumberAfter(std::string_view key, std::string_view text, int base) {
  size_t at = text.find(key);
  while (at != std::string_view::npos && at > 0 && text[at - 1] != '\n')
    at = text.find(key, at + 1);
  if (at == std::string_view::npos) return 0;
  at = std::min(text.find_first_not_of(" \t", at + key.size()), text.size());
  int64_t number = 0;
  std::from_chars(text.data() + at, text.data() + text.size(), number, base);
  return number;
}

std::vector<std::string> List(const std::string& path, int folder) {
  const Descriptor listed(openat(folder, path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  std::vector<std::string> names;
  alignas(dirent64) char buffer[4096];
  for (ssize_t size = 0; (size = getdents64(*listed, buffer, sizeof buffer)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer + at);
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  return names;
}

int64_t Now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

}  // namespace juiz::helper
