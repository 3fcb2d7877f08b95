#include "services/api/grpc/response_framer.h"

#include <utility>

#include "services/base/api_limits.h"
#include "services/base/status.h"

namespace juiz {
namespace {

// This is well under the 4 MiB that gRPC clients accept by default.
constexpr int64_t kMaxBatchBytes = kMiB;

}  // namespace

absl::StatusOr<std::optional<v1::EvaluateResponse>> ResponseFramer::Next(Evaluation& evaluation) {
  if (next_ < results_.batch.results_size()) return NextOfResults();
  results_ = {};
  next_ = 0;
  JUIZ_ASSIGN_OR_RETURN(std::optional<EvaluationEvent> event, evaluation.Next());
  if (!event) return std::nullopt;
  v1::EvaluateResponse response;
  if (auto* started = std::get_if<v1::EvaluateStarted>(&*event))
    response.mutable_started()->Swap(started);
  if (auto* compile = std::get_if<v1::CompileResult>(&*event))
    response.mutable_compile()->Swap(compile);
  if (auto* summary = std::get_if<v1::Summary>(&*event)) response.mutable_summary()->Swap(summary);
  if (auto* results = std::get_if<TestResults>(&*event)) {
    if (!results->outputs.empty() || results->bytes > kMaxBatchBytes) {
      results_ = std::move(*results);
      return NextOfResults();
    }
    response.mutable_batch()->Swap(&results->batch);
  }
  return response;
}

absl::StatusOr<v1::EvaluateResponse> ResponseFramer::NextOfResults() {
  v1::EvaluateResponse response;
  for (size_t bytes = 0; next_ < results_.batch.results_size() && bytes < kMaxBatchBytes; ++next_) {
    v1::TestResult& result = *results_.batch.mutable_results(next_);
    const Content* output = results_.outputs.empty() || results_.outputs[next_].size() == 0
                                ? nullptr
                                : &results_.outputs[next_];
    if (output != nullptr && output->in_memory() != nullptr && output->size() <= kChunkBytes) {
      result.set_output(*output->in_memory());
    } else if (output != nullptr) {
      if (response.has_batch()) break;
      if (!large_output_) large_output_.emplace(*output);
      response.set_output(large_output_->TakeNext());
      JUIZ_RETURN_IF_ERROR(WithContext("an output", large_output_->status()));
      if (!response.output().empty()) break;
      large_output_.reset();
    }
    bytes += result.ByteSizeLong();
    *response.mutable_batch()->add_results() = std::move(result);
  }
  return response;
}

}  // namespace juiz
