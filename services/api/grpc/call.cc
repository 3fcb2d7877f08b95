#include "services/api/grpc/call.h"

#include <tuple>
#include <utility>

#include "services/api/grpc/grpc_status.h"
#include "services/api/grpc/request_reader.h"
#include "services/base/status.h"

namespace juiz {
namespace {

grpc::Slice Serialized(const google::protobuf::Message& message) {
  grpc::Slice bytes(message.ByteSizeLong());
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(bytes.begin()));
  return bytes;
}

}  // namespace

absl::Status CheckOnlyRequest(const absl::StatusOr<bool>& read) {
  // UNIMPLEMENTED is what gRPC's own servers answer to both faults.
  if (read.ok() && !*read) return absl::UnimplementedError("the call held no message");
  if (absl::IsInvalidArgument(read.status()))
    return absl::UnimplementedError(read.status().message());
  return read.status();
}

Call* Call::Begin(const std::shared_ptr<Call>& call) {
  call->self_ = call;
  call->OnBegin();
  return call.get();
}

void Call::Write(const google::protobuf::Message& response) {
  StartWrite(Wrap(Serialized(response)));
}

void Call::WriteLast(const google::protobuf::Message& response) {
  StartWriteAndFinish(Wrap(Serialized(response)), {}, grpc::Status::OK);
}

void Call::WriteLast(const std::string& bytes) {
  StartWriteAndFinish(Wrap(grpc::Slice(bytes)), {}, grpc::Status::OK);
}

void Call::End(const absl::Status& status) { Finish(ToGrpc(status, arrival_.context)); }

const grpc::ByteBuffer* Call::Wrap(const grpc::Slice& bytes) {
  grpc::ByteBuffer buffer(&bytes, 1);
  outgoing_.Swap(&buffer);
  return &outgoing_;
}

void Call::Read(google::protobuf::Message& request) {
  // Clearing a message frees nothing, so a large one would stay without being counted.
  if (std::exchange(request_memory_, nullptr) != nullptr) {
    const std::unique_ptr<google::protobuf::Message> empty(request.New());
    request.GetReflection()->Swap(&request, empty.get());
  }
  message_ = &request;
  ReadBytes();
}

void Call::Read(std::string& bytes) {
  bytes_ = &bytes;
  ReadBytes();
}

void Call::ReadBytes() {
  arrival_.connections.BeginRead(arrival_.peer);
  StartRead(&incoming_);
}

void Call::OnReadDone(bool ok) {
  arrival_.connections.EndRead(arrival_.peer,
                               ok ? std::optional<int64_t>(incoming_.Length()) : std::nullopt);
  if (!ok && arrival_.context.IsCancelled()) return OnRead(absl::CancelledError());
  if (!ok) return OnRead(false);
  if (arrival_.is_work && busy_ == nullptr) busy_ = arrival_.connections.MarkBusy(arrival_.peer);
  const absl::StatusOr<int64_t> size = InflateAndMeasure();
  if (!size.ok()) return EndRead(size.status());
  arrival_.gate.request_memory().Reserve(
      caller(), *size, arrival_.waits_for_memory,
      [call = shared_from_this()](absl::StatusOr<RequestMemory::Reservation> reserved) {
        call->EndRead(call->Parse(std::move(reserved)));
      });
}

void Call::EndRead(const absl::Status& status) {
  incoming_.Clear();
  status.ok() ? OnRead(true) : OnRead(status);
}

absl::StatusOr<int64_t> Call::InflateAndMeasure() {
  JUIZ_RETURN_IF_ERROR(InflateRequest(incoming_, arrival_.most_message_bytes));
  if (message_ == nullptr) return static_cast<int64_t>(incoming_.Length());
  return MeasureRequest(incoming_, *message_->GetDescriptor());
}

absl::Status Call::Parse(absl::StatusOr<RequestMemory::Reservation> reserved) {
  JUIZ_ASSIGN_OR_RETURN(request_memory_, std::move(reserved));
  if (message_ != nullptr) return ParseRequest(incoming_, *message_);
  if (grpc::Slice whole; incoming_.DumpToSingleSlice(&whole).ok())
    bytes_->assign(whole.begin(), whole.end());
  return absl::OkStatus();
}

// The server may go as soon as this returns, while another thread still holds the call.
void Call::OnDone() {
  arrival_.permit.reset();
  busy_.reset();
  request_memory_.reset();
  outgoing_.Clear();
  const std::shared_ptr<Call> last = std::move(self_);
}

}  // namespace juiz
