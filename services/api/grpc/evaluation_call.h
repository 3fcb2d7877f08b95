#ifndef JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_
#define JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "services/api/grpc/grpc_status.h"
#include "services/api/grpc/response_framer.h"
#include "services/api/grpc/services.h"
#include "services/api/grpc/test_intake.h"
#include "services/base/status.h"

namespace juiz {

// What the message that begins an evaluation says of the call.
struct Opening {
  // It is absent if the evaluation needs no stored problem.
  std::optional<std::string> problem;
  // Whether more evaluations may follow.
  bool many = false;
};

// An EvaluationCall is a two-way stream between a caller and its evaluations. It reads only while
// they want more and takes a response only when it can write one, so gRPC's flow control reaches
// all the way.
//
// `Method` gives the message types and translates them:
//   static StatusOr<Opening> Open(const Request& first);  // An error if it begins no evaluation.
//   static StatusOr<EvaluationRequest> Plan(const Judge&, Loaded, const Request& first,
//   OutputSource); static Status Feed(Request&, bool first, TestIntake&); static Status
//   End(TestIntake&); static bool Translate(v1::EvaluateResponse&, Response&);  // False to send
//   nothing.
template <typename Method>
class EvaluationCall final : public Call {
 public:
  EvaluationCall(Arrival arrival, const Services& services)
      : Call(std::move(arrival)), judge_(services.judge), library_(services.library) {}

 private:
  // One program, from its start until its summary or its error has been taken.
  struct OpenProgram {
    std::shared_ptr<Evaluation> evaluation;
    ResponseFramer framer;
    absl::Status error;
  };

  std::shared_ptr<EvaluationCall> self() {
    return std::static_pointer_cast<EvaluationCall>(shared_from_this());
  }

  void OnBegin() override {
    const std::lock_guard lock(mutex_);
    Proceed(absl::OkStatus());
  }

  void OnRead(absl::StatusOr<bool> more) override {
    std::unique_lock lock(mutex_);
    if (finished_) return;
    if (!more.ok()) return Proceed(more.status());
    if (!*more) {
      reading_ = false;
      read_all_ = true;
      if (outputs_ != nullptr)
        return Proceed(absl::InvalidArgumentError("outputs must come before their `start`"));
      return Proceed(begun_ == 0 ? absl::InvalidArgumentError("the stream held no message")
                                 : EndTests());
    }
    if constexpr (requires { request_.output(); }) {
      if (request_.has_output() && (begun_ == 0 || many_))
        return Proceed(TakeOutput(request_.output()));
    }
    if (begun_ > 0 && !(many_ && Method::Open(request_).ok())) {
      reading_ = false;
      return Proceed(Feed(/*first=*/false));
    }
    const absl::StatusOr<Opening> opening = Method::Open(request_);
    if (const absl::Status status = opening.ok() ? EndTests() : opening.status(); !status.ok())
      return Proceed(status);
    many_ |= opening->many;
    auto found = [call = self()](const Library::Found& loaded) { call->OnFound(loaded); };
    lock.unlock();
    opening->problem ? library_.Find(*opening->problem, std::move(found)) : found(nullptr);
  }

  absl::Status TakeOutput(const v1::OutputPiece& piece) {
    reading_ = false;
    JUIZ_RETURN_IF_ERROR(EndTests());
    if (outputs_ == nullptr) outputs_ = std::make_shared<OutputFiles>();
    return outputs_->Append(piece.name(), piece.content());
  }

  // The read of an evaluation's first message is over only now.
  void OnFound(const Library::Found& loaded) {
    const std::lock_guard lock(mutex_);
    reading_ = false;
    if (finished_) return;
    const uint64_t number = begun_++;
    open_[number];
    ready_.insert(number);
    if (const absl::Status started = loaded.ok() ? Start(number, *loaded) : loaded.status();
        !started.ok())
      Refuse(number, started);
    outputs_ = nullptr;
    Proceed(Feed(/*first=*/true));
  }

  void OnProgress(uint64_t number) {
    const std::lock_guard lock(mutex_);
    if (open_.contains(number)) ready_.insert(number);
    Proceed(absl::OkStatus());
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    writing_ = false;
    Proceed(ok ? absl::OkStatus() : absl::CancelledError());
  }

  void OnCancel() override {
    const std::lock_guard lock(mutex_);
    Proceed(absl::CancelledError());
  }

  absl::Status Start(uint64_t number, const std::shared_ptr<const LoadedProblem>& loaded) {
    const auto on_progress = [weak = std::weak_ptr(self()), number] {
      if (const std::shared_ptr<EvaluationCall> call = weak.lock()) call->OnProgress(number);
    };
    JUIZ_ASSIGN_OR_RETURN(
        EvaluationRequest plan,
        Method::Plan(judge_, loaded, request_, outputs_ ? SourceOf(outputs_) : nullptr));
    JUIZ_ASSIGN_OR_RETURN(fed_, judge_.Evaluate(std::move(plan), on_progress));
    open_[number].evaluation = fed_;
    intake_.emplace(*fed_, judge_.spool_folder());
    return absl::OkStatus();
  }

  // The tests of a program that was refused are dropped. Only messages out of order end the call.
  absl::Status Feed(bool first) {
    if (!intake_) return absl::OkStatus();
    absl::Status status = Method::Feed(request_, first, *intake_);
    NoteNews();
    if (status.ok() || absl::IsInvalidArgument(status) || !open_.contains(begun_ - 1))
      return status;
    Refuse(begun_ - 1, status);
    return absl::OkStatus();
  }

  absl::Status EndTests() {
    if (!intake_) return absl::OkStatus();
    absl::Status status = Method::End(*intake_);
    NoteNews();
    intake_.reset();
    fed_ = nullptr;
    return status;
  }

  // The end of the newest program's tests may be all that its summary was waiting for.
  void NoteNews() {
    if (open_.contains(begun_ - 1)) ready_.insert(begun_ - 1);
  }

  void Refuse(uint64_t number, const absl::Status& error) {
    OpenProgram& program = open_.at(number);
    program.error = error;
    if (program.evaluation != nullptr) program.evaluation->Cancel();
    if (number + 1 < begun_) return;
    intake_.reset();
    fed_ = nullptr;
  }

  // The program's next message, if it has one. An error ends the call.
  absl::StatusOr<std::optional<v1::EvaluateResponse>> NextOf(uint64_t number) {
    OpenProgram& program = open_.at(number);
    if (program.error.ok()) {
      auto next = program.framer.Next(*program.evaluation);
      if (next.ok()) return next;
      Refuse(number, next.status());
    }
    if (!many_) return program.error;
    v1::EvaluateResponse response;
    v1::EvaluateError& error = *response.mutable_error();
    error.set_code(static_cast<int>(program.error.code()));
    error.set_message(ToGrpc(program.error).error_message());
    error.set_reason(FactOf(program.error, kReasonKey));
    return response;
  }

  // Starts whatever can start now, or ends the call on an error.
  void Proceed(const absl::Status& status) {
    if (finished_) return;
    if (!status.ok()) return Conclude(status);
    while (!ready_.empty() && !writing_) {
      const uint64_t number = *ready_.begin();
      absl::StatusOr<std::optional<v1::EvaluateResponse>> next = NextOf(number);
      if (!next.ok()) return Conclude(next.status());
      const bool is_last = next->has_value() && ((*next)->has_summary() || (*next)->has_error());
      if (is_last) open_.erase(number);
      if (is_last || !next->has_value()) ready_.erase(number);
      if (!next->has_value()) continue;
      if (many_) (*next)->set_program_index(number);
      response_.Clear();
      writing_ = Method::Translate(**next, response_);
      if (writing_) Write(response_);
    }
    if (begun_ > 0 && open_.empty() && (read_all_ || !many_)) {
      if (!writing_) Conclude(absl::OkStatus());
    } else if (!reading_ && !read_all_ && WantsMore()) {
      reading_ = true;
      Read(request_);
    }
  }

  // There are enough programs at hand to keep every slot busy while the caller sends the next.
  bool WantsMore() const {
    return std::ssize(open_) < 4 * judge_.slots() + 4 && (fed_ == nullptr || fed_->WantsTests());
  }

  void Conclude(const absl::Status& status) {
    finished_ = true;
    for (const auto& [number, program] : open_) {
      if (program.evaluation != nullptr) program.evaluation->Cancel();
    }
    End(status);
  }

  Judge& judge_;
  Library& library_;

  std::mutex mutex_;
  // By their numbers in the stream.
  std::map<uint64_t, OpenProgram> open_;
  // Those of them that may have a message to send.
  std::set<uint64_t> ready_;
  uint64_t begun_ = 0;
  // The evaluation that the caller's tests go to. Both are empty if they go nowhere.
  std::shared_ptr<Evaluation> fed_;
  std::optional<TestIntake> intake_;
  // Those that have come for the next evaluation.
  std::shared_ptr<OutputFiles> outputs_;
  typename Method::Request request_;
  typename Method::Response response_;
  bool many_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool read_all_ = false;
  bool finished_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_
