#include "services/workers/dmoj/grading.h"

#include <cstring>
#include <semaphore>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "services/base/status.h"
#include "services/base/verdict_text.h"
#include "services/judge/dmoj_status.h"
#include "services/queue/events.h"

namespace juiz::dmoj {
namespace {

// Each packet of results costs the site several writes to its database.
constexpr absl::Duration kReportEvery = absl::Milliseconds(250);
constexpr size_t kMostCasesInPacket = 50;
constexpr std::chrono::milliseconds kLookEvery(20);

struct Submission {
  std::string problem;
  std::string language;
  std::string source;
  Limits limits;
  bool short_circuit = false;
  bool only_pretests = false;
};

absl::StatusOr<Submission> ReadSubmission(const Packet& request) {
  try {
    const double bytes = request.at("memory-limit").get<double>() * kKiB;
    const double seconds = request.at("time-limit");
    return Submission{request.at("problem-id"),
                      request.at("language"),
                      request.at("source"),
                      {seconds == 0 ? absl::Milliseconds(1) : absl::Seconds(seconds),
                       static_cast<int64_t>(std::clamp<double>(bytes, kMiB, 1024 * kGiB))},
                      request.at("short-circuit"),
                      request.at("meta").value("pretests-only", false)};
  } catch (const Packet::exception& error) {
    return absl::InvalidArgumentError(absl::StrCat("the request is malformed: ", error.what()));
  }
}

Packet DescribeCase(const Test& test, const v1::TestResult& result) {
  const double worth = test.points.value_or(0);
  const double points = result.has_points()                        ? result.points()
                        : result.has_fraction()                    ? result.fraction() * worth
                        : result.verdict() == v1::VERDICT_ACCEPTED ? worth
                                                                   : 0;
  std::string feedback = result.feedback();
  const int signal = result.solution_run().signal();
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR && signal != 0)
    feedback = absl::AsciiStrToLower(strsignal(signal));
  return {{"position", result.index() + 1},
          {"status", DmojStatusOf(result)},
          {"time", result.cpu_seconds()},
          {"memory", result.memory_bytes() / kKiB},
          {"points", points},
          {"total-points", worth},
          {"output", result.output().substr(0, test.settings->shown_output_bytes)},
          {"feedback", feedback},
          {"extended-feedback", result.extended_feedback()}};
}

class Grading {
 public:
  Grading(const GradingContext& context, Packet id, const Cancellation& cancellation)
      : context_(context), id_(std::move(id)), cancellation_(cancellation) {}

  void Run(const Packet& request) {
    const absl::StatusOr<v1::Verdict> verdict = Judge(request);
    const std::string name = absl::StrCat("dmoj/", id_.dump());
    if (verdict.ok()) {
      LogEvent("platform_judged", name, {{"verdict", VerdictName(*verdict)}});
      if (*verdict != v1::VERDICT_COMPILE_ERROR) return Send("grading-end");
      return Send("compile-error", {{"log", compile_log_}});
    }
    if (cancellation_.cancelled()) {
      LogEvent("platform_abandoned", name, {});
      return Send("submission-terminated");
    }
    const std::string reason(verdict.status().message());
    LogEvent("platform_error", name, {{"reason", reason}}, /*is_warning=*/true);
    ++context_.status.errors;
    Send("internal-error", {{"message", reason}});
  }

 private:
  absl::StatusOr<v1::Verdict> Judge(const Packet& request) {
    JUIZ_ASSIGN_OR_RETURN(submission_, ReadSubmission(request));
    const Language* language =
        context_.judge.languages().FindByPlatformId("dmoj", submission_.language);
    if (language == nullptr || !language->supported)
      return absl::NotFoundError("this judge has no language " + Quoted(submission_.language));
    v1::Source source;
    source.set_language(language->id);
    source.add_files()->set_name("solution" + language->extensions[0]);
    source.mutable_files(0)->set_content(submission_.source);
    absl::StatusOr<Code> code = CodeCompiler::Admit(source);
    if (!code.ok()) {
      compile_log_ = std::string(code.status().message());
      return v1::VERDICT_COMPILE_ERROR;
    }
    JUIZ_ASSIGN_OR_RETURN(
        loaded_,
        context_.problems.Load(submission_.problem, submission_.only_pretests, cancellation_));

    using enum GroupScorer::Skipping;
    EvaluationRequest plan{
        .loaded = loaded_,
        .pipeline = SpecFor(context_.judge, *loaded_, *std::move(code)),
        .scorer =
            MakeScorer(loaded_->problem, submission_.short_circuit ? kAfterFailure : kByGroups),
        .return_failures = true};
    plan.pipeline.limits.time = submission_.limits.time;
    plan.pipeline.limits.memory_bytes = submission_.limits.memory_bytes;
    const auto news = std::make_shared<std::counting_semaphore<>>(0);
    JUIZ_ASSIGN_OR_RETURN(
        const std::shared_ptr<Evaluation> evaluation,
        context_.judge.Evaluate(
            std::move(plan), [news] { news->release(); }, context_.status.caller()));
    const absl::Cleanup stop = [&] { evaluation->Cancel(); };
    return Follow(*evaluation, *news);
  }

  absl::StatusOr<v1::Verdict> Follow(Evaluation& evaluation, std::counting_semaphore<>& news) {
    while (!cancellation_.cancelled()) {
      if (SteadyNow() >= report_at_) SendCases();
      JUIZ_ASSIGN_OR_RETURN(const std::optional<EvaluationEvent> event, evaluation.Next());
      if (!event) {
        std::ignore = news.try_acquire_for(kLookEvery);
      } else if (const auto* compile = std::get_if<v1::CompileResult>(&*event)) {
        compile_log_ = compile->log();
        if (compile->verdict() == v1::VERDICT_COMPILE_ERROR) return compile->verdict();
        if (compile->verdict() != v1::VERDICT_ACCEPTED) return absl::InternalError(compile_log_);
        if (!compile_log_.empty()) Send("compile-message", {{"log", compile_log_}});
        Send("grading-begin", {{"pretested", submission_.only_pretests}});
      } else if (const auto* results = std::get_if<TestResults>(&*event)) {
        for (const v1::TestResult& result : results->batch.results())
          JUIZ_RETURN_IF_ERROR(AddCase(result));
      } else if (const auto* summary = std::get_if<v1::Summary>(&*event)) {
        if (summary->verdict() == v1::VERDICT_JUDGE_ERROR)
          return absl::InternalError(summary->message());
        EnterBatch("");
        return summary->verdict();
      }
    }
    return absl::CancelledError("cancelled");
  }

  absl::Status AddCase(const v1::TestResult& result) {
    if (result.verdict() == v1::VERDICT_JUDGE_ERROR ||
        result.verdict() == v1::VERDICT_INVALID_INPUT)
      return absl::InternalError(DescribeFailure(result));
    const Test& test = loaded_->problem.tests[result.index()];
    EnterBatch(test.group);
    cases_.push_back(DescribeCase(test, result));
    if (cases_.size() == kMostCasesInPacket) SendCases();
    return absl::OkStatus();
  }

  // A test outside the batches has no group.
  void EnterBatch(const std::string& group) {
    if (group == batch_) return;
    if (!batch_.empty()) Send("batch-end");
    if (!group.empty()) Send("batch-begin");
    batch_ = group;
  }

  void SendCases() {
    if (cases_.empty()) return;
    context_.status.results += std::ssize(cases_);
    context_.bridge.Send({{"name", "test-case-status"}, {"submission-id", id_}, {"cases", cases_}});
    cases_.clear();
    report_at_ = SteadyNow() + kReportEvery;
  }

  void Send(const char* name, Packet fields = Packet::object()) {
    SendCases();
    fields["name"] = name;
    fields["submission-id"] = id_;
    context_.bridge.Send(fields);
  }

  const GradingContext& context_;
  const Packet id_;
  const Cancellation& cancellation_;
  Submission submission_;
  std::shared_ptr<const LoadedProblem> loaded_;
  std::string compile_log_;
  std::string batch_;
  std::vector<Packet> cases_;
  absl::Time report_at_;
};

}  // namespace

void Grade(const GradingContext& context, const Packet& request, const Cancellation& cancellation) {
  ++context.status.held;
  Grading(context, request.value("submission-id", Packet()), cancellation).Run(request);
  --context.status.held;
}

}  // namespace juiz::dmoj
