#ifndef JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_
#define JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_

#include <memory>
#include <mutex>
#include <optional>

#include "services/api/grpc/response_framer.h"
#include "services/api/grpc/services.h"
#include "services/api/grpc/test_intake.h"
#include "services/base/status.h"

namespace juiz {

// An EvaluationCall is a two-way stream between a caller and an evaluation. It reads only while the
// evaluation wants tests and takes a response only when it can write one, so gRPC's flow control
// reaches all the way.
//
// `Method` gives the message types and translates them:
//   static StatusOr<string> ProblemOf(const Request& first);
//   static StatusOr<EvaluationRequest> Plan(const Judge&, Loaded, const Request& first);
//   static Status Feed(Request&, bool first, TestIntake&);
//   static Status End(TestIntake&);
//   static bool Translate(v1::EvaluateResponse&, Response&);  // False to send nothing.
template <typename Method>
class EvaluationCall final : public Call {
 public:
  EvaluationCall(Arrival arrival, const Services& services)
      : Call(std::move(arrival)), judge_(services.judge), library_(services.library) {}

 private:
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
    if (!*more || evaluation_ != nullptr) {
      reading_ = false;
      return Proceed(*more ? Method::Feed(request_, /*first=*/false, *intake_) : EndTests());
    }
    const absl::StatusOr<std::string> problem = Method::ProblemOf(request_);
    if (!problem.ok()) return Proceed(problem.status());
    auto found = [call = self()](const Library::Found& loaded) { call->OnFound(loaded); };
    lock.unlock();
    library_.Find(*problem, std::move(found));
  }

  // The first read is over only now.
  void OnFound(const Library::Found& loaded) {
    const std::lock_guard lock(mutex_);
    reading_ = false;
    if (!finished_) Proceed(loaded.ok() ? Start(*loaded) : loaded.status());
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

  absl::Status Start(const std::shared_ptr<const LoadedProblem>& loaded) {
    const auto on_progress = [weak = std::weak_ptr(self())] {
      if (const std::shared_ptr<EvaluationCall> call = weak.lock()) {
        const std::lock_guard lock(call->mutex_);
        call->Proceed(absl::OkStatus());
      }
    };

    JUIZ_ASSIGN_OR_RETURN(EvaluationRequest plan, Method::Plan(judge_, loaded, request_));
    JUIZ_ASSIGN_OR_RETURN(evaluation_, judge_.Evaluate(std::move(plan), on_progress));
    intake_.emplace(*evaluation_, judge_.spool_folder());
    return Method::Feed(request_, /*first=*/true, *intake_);
  }

  absl::Status EndTests() {
    read_all_ = true;
    if (evaluation_ == nullptr) return absl::InvalidArgumentError("the stream held no message");
    return Method::End(*intake_);
  }

  // Starts whatever can start now, or ends the call on an error.
  void Proceed(const absl::Status& status) {
    if (finished_) return;
    if (!status.ok()) return Conclude(status);
    while (evaluation_ != nullptr && !writing_ && !concluded_) {
      absl::StatusOr<std::optional<v1::EvaluateResponse>> next = framer_.Next(*evaluation_);
      if (!next.ok()) return Conclude(next.status());
      if (!next->has_value()) break;
      concluded_ = (*next)->has_summary();
      response_.Clear();
      writing_ = Method::Translate(**next, response_);
      if (writing_) Write(response_);
    }
    if (concluded_) {
      if (!writing_) Conclude(absl::OkStatus());
    } else if (!reading_ && !read_all_ && (evaluation_ == nullptr || evaluation_->WantsTests())) {
      reading_ = true;
      Read(request_);
    }
  }

  void Conclude(const absl::Status& status) {
    finished_ = true;
    if (evaluation_ != nullptr) evaluation_->Cancel();
    End(status);
  }

  Judge& judge_;
  Library& library_;

  std::mutex mutex_;
  std::shared_ptr<Evaluation> evaluation_;
  std::optional<TestIntake> intake_;
  ResponseFramer framer_;
  typename Method::Request request_;
  typename Method::Response response_;
  bool reading_ = false;
  bool writing_ = false;
  bool read_all_ = false;
  bool concluded_ = false;  // The summary has been taken.
  bool finished_ = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_API_GRPC_EVALUATION_CALL_H_
