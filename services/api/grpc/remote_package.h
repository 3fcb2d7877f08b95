// Receiving a package from a caller, who lists its files and then sends those that the store lacks.

#ifndef JUIZ_SERVICES_API_GRPC_REMOTE_PACKAGE_H_
#define JUIZ_SERVICES_API_GRPC_REMOTE_PACKAGE_H_

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "juiz/v1/problem.pb.h"
#include "services/api/grpc/threaded_call.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/library/library.h"

namespace juiz {

inline constexpr int kDigestsInMessage = 8192;

inline absl::Status ImportOutOfOrder() {
  return absl::InvalidArgumentError("the whole manifest must come first, and then only pieces");
}

// The bytes of the files that a caller sends, one file at a time.
template <typename Request, typename Response>
class Pieces final : public ByteSource {
 public:
  explicit Pieces(ThreadedCall<Response>& call) : call_(call) {}

  // The next piece, which stays the next; or null, at the end or on an error.
  const v1::FilePiece* Peek() {
    while (next_ == request_.pieces().pieces_size()) {
      next_ = 0;
      const absl::StatusOr<bool> more = call_.Receive(request_);
      status_.Update(more.status());
      if (!more.value_or(false)) return nullptr;
      if (request_.has_pieces()) continue;
      status_ = ImportOutOfOrder();
      return nullptr;
    }
    return &request_.pieces().pieces(next_);
  }

  // Makes this the source of the file whose first piece is the next.
  void Open(const Blob& blob) {
    digest_ = blob.digest;
    left_ = blob.size;
    begun_ = false;
  }

  absl::string_view Next() override {
    while (left_ > 0 || !begun_) {
      const v1::FilePiece* piece = Peek();
      if (piece == nullptr || piece->digest() != digest_ || std::ssize(piece->content()) > left_) {
        status_.Update(absl::InvalidArgumentError("its pieces do not make up its size"));
        break;
      }
      ++next_;
      begun_ = true;
      left_ -= std::ssize(piece->content());
      if (!piece->content().empty()) return piece->content();
    }
    return {};
  }

  absl::Status status() const override { return status_; }

 private:
  ThreadedCall<Response>& call_;
  Request request_;
  int next_ = 0;
  std::string digest_;
  int64_t left_ = 0;
  bool begun_ = true;
  absl::Status status_;
};

// The caller, as the library sees it.
template <typename Request, typename Response>
class RemotePackage final : public PackageOwner {
 public:
  explicit RemotePackage(ThreadedCall<Response>& call) : call_(call) {}

  // Reads the whole manifest, and gives the first message.
  absl::StatusOr<Request> Open() {
    Request request;
    JUIZ_RETURN_IF_ERROR(ReadManifest(request));
    Request first = request;
    if (std::ssize(request.manifest().name()) > kMaxNameBytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("a package's name may have at most ", kMaxNameBytes, " bytes"));
    }
    Manifest& manifest = manifest_.emplace(request.manifest().name());
    while (true) {
      for (const v1::PackageFile& file : request.manifest().files()) {
        JUIZ_RETURN_IF_ERROR(manifest.Add(
            file.path(), {{file.digest(), static_cast<int64_t>(file.size())}, file.executable()}));
      }
      if (request.manifest().last()) break;
      JUIZ_RETURN_IF_ERROR(ReadManifest(request));
    }
    return first;
  }

  const Manifest& manifest() const { return *manifest_; }

 private:
  absl::Status ReadManifest(Request& request) {
    JUIZ_RETURN_IF_ERROR(call_.Receive(request).status());
    return request.has_manifest() ? absl::OkStatus() : ImportOutOfOrder();
  }

  absl::Status Transfer(Draft* draft) override {
    absl::flat_hash_map<absl::string_view, const Blob*> awaited;
    Response response;
    for (const Blob& blob : draft == nullptr ? absl::Span<const Blob>() : draft->missing()) {
      awaited[blob.digest] = &blob;
      response.mutable_missing()->add_digests(blob.digest);
      if (response.missing().digests_size() < kDigestsInMessage) continue;
      JUIZ_RETURN_IF_ERROR(call_.Send(response));
      response.Clear();
    }
    response.mutable_missing()->set_last(true);
    JUIZ_RETURN_IF_ERROR(call_.Send(response));

    Pieces<Request, Response> pieces(call_);
    while (const v1::FilePiece* first = pieces.Peek()) {
      const auto entry = awaited.extract(first->digest());
      if (entry.empty()) {
        return absl::InvalidArgumentError(
            absl::StrCat("the file ", Quoted(first->digest(), 64), " was not asked for"));
      }
      pieces.Open(*entry.mapped());
      if (const absl::Status status = draft->Receive(*entry.mapped(), pieces); !status.ok()) {
        return WithContext(PathOf(*entry.mapped()), status);
      }
    }
    JUIZ_RETURN_IF_ERROR(pieces.status());
    if (awaited.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(PathOf(*awaited.begin()->second) + " was never sent");
  }

  std::string PathOf(const Blob& blob) const {
    const auto has_blob = [&](const auto& entry) {
      return entry.second.blob.digest == blob.digest;
    };
    return Quoted(std::ranges::find_if(manifest_->files(), has_blob)->first, 200);
  }

  void Report(const std::string& progress) override { call_.SendProgress(progress); }
  const Cancellation& cancellation() const override { return call_.caller_gone(); }

  ThreadedCall<Response>& call_;
  std::optional<Manifest> manifest_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_REMOTE_PACKAGE_H_
