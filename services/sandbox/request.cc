#include "services/sandbox/request.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

using protocol::DescriptorKind;

bool HasNul(absl::string_view text) { return absl::StrContains(text, '\0'); }

bool HasNulOutsidePlaceholders(const std::string& word) {
  return HasNul(protocol::ReplacePlaceholders(word, [](std::string_view) { return ""; }));
}

// Returns `path` without empty or "." parts. The folder that the path starts from becomes "".
absl::StatusOr<std::string> NormalizePath(absl::string_view path, bool absolute) {
  std::vector<absl::string_view> parts = absl::StrSplit(path, '/', absl::SkipEmpty());
  std::erase(parts, ".");
  if (path.empty() || (path[0] == '/') != absolute || HasNul(path) ||
      std::ranges::count(parts, "..") > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(path), " must be ", absolute ? "an absolute" : "a relative", " path without .."));
  }
  return absl::StrJoin(parts, "/");
}

absl::StatusOr<protocol::Limits> Convert(const SandboxLimits& limits) {
  if (limits.cpu_time <= absl::ZeroDuration() || limits.wall_time <= absl::ZeroDuration() ||
      limits.memory_bytes <= 0 || limits.processes <= 0 || limits.disk_bytes < 0) {
    return absl::InvalidArgumentError("a run's limits must be positive");
  }
  // This is more than any machine's memory, yet sums of it cannot overflow.
  constexpr int64_t kMaxBytes = int64_t{1} << 50;
  return protocol::Limits{
      .cpu_time = std::min(absl::ToInt64Nanoseconds(limits.cpu_time), protocol::kForever),
      .wall_time = std::min(absl::ToInt64Nanoseconds(limits.wall_time), protocol::kForever),
      .memory_bytes = std::min(limits.memory_bytes, kMaxBytes),
      .processes = limits.processes,
      .disk_bytes = std::min(limits.disk_bytes, kMaxBytes)};
}

// Refuses a file that has a name: through /proc/self/fd, a program could open it anew for writing.
absl::Status AddDescriptor(int descriptor, HelperRequest& request) {
  DescriptorKind& kind = request.run.descriptor_kinds.emplace_back(DescriptorKind::kNull);
  if (descriptor < 0) return absl::OkStatus();
  request.descriptors.push_back(descriptor);
  struct stat file{};
  if (fstat(descriptor, &file) != 0) return ErrnoError("a descriptor for the sandbox");
  kind = S_ISFIFO(file.st_mode) ? DescriptorKind::kPipe : DescriptorKind::kOther;
  if (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) return absl::OkStatus();
  const int seals = fcntl(descriptor, F_GET_SEALS);
  if (seals < 0 || file.st_nlink != 0) {
    return absl::InvalidArgumentError("a run takes only pipes, sockets and memory files");
  }
  if ((seals & F_SEAL_WRITE) != 0) {
    kind = DescriptorKind::kSealedFile;
    request.run.input_bytes += file.st_size;
  }
  return absl::OkStatus();
}

absl::Status AddMount(const Mount& mount, std::vector<protocol::Mount>& mounts) {
  std::error_code error;
  std::string source = std::filesystem::absolute(mount.source, error);
  std::string name;
  if (mount.target == mount.source) {
    JUIZ_ASSIGN_OR_RETURN(const std::string path, NormalizePath(mount.target, /*absolute=*/true));
    if (path.empty()) return absl::InvalidArgumentError("cannot mount over the sandbox's root");
    source = "/" + path;
  } else {
    protocol::ReplacePlaceholders(mount.target, [&](auto found) { return name = found; });
    if (name.empty() || mount.target != MountPoint(name)) {
      return absl::InvalidArgumentError(
          absl::StrCat(Quoted(mount.target), " is neither a mount's source nor a placeholder"));
    }
  }
  struct stat file{};
  if (stat(source.c_str(), &file) != 0) return ErrnoError("cannot mount " + Printable(source));
  mounts.push_back({source, name, file.st_dev, file.st_ino});
  return absl::OkStatus();
}

absl::StatusOr<protocol::Interpreter> Convert(const Interpreter& interpreter,
                                              const std::filesystem::path& helper) {
  const Mount library{helper.parent_path() / "fork.so", ForkLibrary()};
  protocol::Interpreter converted{
      .argv = interpreter.argv,
      .environment = interpreter.environment,
      .programs_folder = std::filesystem::absolute(interpreter.programs_folder)};
  for (const Mount& mount : interpreter.mounts)
    JUIZ_RETURN_IF_ERROR(AddMount(mount, converted.mounts));
  JUIZ_RETURN_IF_ERROR(AddMount(library, converted.mounts));
  return converted;
}

absl::Status AddFile(const File& file, HelperRequest& request) {
  JUIZ_ASSIGN_OR_RETURN(std::string name, NormalizePath(file.name, /*absolute=*/false));
  struct stat content{};
  if (fstat(file.content, &content) != 0) return ErrnoError(Quoted(file.name));
  request.files.push_back({std::move(name), content.st_size, file.executable});
  request.run.file_count += 1;
  request.run.file_bytes += content.st_size;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<HelperRequest> MakeHelperRequest(const Command& command,
                                                const std::filesystem::path& helper) {
  if (command.argv.empty()) return absl::InvalidArgumentError("a command needs a program");
  if (std::ranges::any_of(command.argv, HasNulOutsidePlaceholders) ||
      std::ranges::any_of(command.environment, HasNulOutsidePlaceholders)) {
    return absl::InvalidArgumentError("an argument or a variable holds a NUL byte");
  }
  if (command.descriptors.size() > protocol::kMaxDescriptors) {
    return absl::InvalidArgumentError(
        absl::StrCat("a run takes at most ", protocol::kMaxDescriptors, " descriptors"));
  }
  HelperRequest request{.run = {.argv = command.argv, .environment = command.environment}};
  JUIZ_ASSIGN_OR_RETURN(request.run.limits, Convert(command.limits));
  for (const int descriptor : command.descriptors) {
    JUIZ_RETURN_IF_ERROR(AddDescriptor(descriptor, request));
  }
  if (request.run.descriptor_kinds.size() < 3)
    request.run.descriptor_kinds.resize(3, DescriptorKind::kNull);
  for (const Mount& mount : command.mounts)
    JUIZ_RETURN_IF_ERROR(AddMount(mount, request.run.mounts));
  if (command.interpreter) {
    JUIZ_ASSIGN_OR_RETURN(request.run.interpreter, Convert(*command.interpreter, helper));
  }
  for (const File& file : command.files) JUIZ_RETURN_IF_ERROR(AddFile(file, request));
  for (const std::string& name : command.collect) {
    JUIZ_ASSIGN_OR_RETURN(request.run.collect.emplace_back(),
                          NormalizePath(name, /*absolute=*/false));
  }
  return request;
}

}  // namespace juiz
