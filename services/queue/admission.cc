#include "services/queue/admission.h"

#include "services/base/api_limits.h"
#include "services/base/package_limits.h"
#include "services/base/random.h"
#include "services/base/reasons.h"
#include "services/base/status.h"
#include "services/judge/requests.h"
#include "services/queue/abilities.h"
#include "services/queue/disclosure.h"
#include "services/queue/own_test.h"

namespace juiz {
namespace {

absl::Status CheckRequest(const QueueOptions& options, const Caller& caller,
                          const v1::CreateSubmissionRequest& request) {
  if (request.problem().empty() && !request.has_own_test()) {
    return absl::InvalidArgumentError("a submission needs a problem, or a test of its own");
  }
  if (request.problem().starts_with('@') && !caller.is_admin()) {
    return absl::PermissionDeniedError("a submitter names a problem by its id");
  }
  if (std::ssize(request.idempotency_key()) > kMaxKeyBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("an idempotency key may have ", kMaxKeyBytes, " bytes; use a shorter one"));
  }
  if (request.has_own_test() && !options.own_tests) {
    return WithReason(
        reason::kOwnTestsOff,
        absl::PermissionDeniedError(
            "this server runs no program on a caller's own input; submit to a problem's tests"));
  }
  // The time that judging then takes would tell which test failed.
  if (request.stop_on_failure() && FeedbackFor(caller, request.has_own_test()) != Feedback::kFull) {
    return absl::PermissionDeniedError(
        "only a token with full feedback may stop at the first failure; leave that out");
  }
  if (request.has_own_test()) JUIZ_RETURN_IF_ERROR(CheckOwnTest(request.own_test()));
  if (request.own_test().compiler_options_size() > 0 &&
      (!options.compiler_options || !request.problem().empty())) {
    return absl::InvalidArgumentError(
        "compiler options need the operator's leave, and cannot go with a problem; leave them out");
  }
  if (!request.own_test().dialect().empty() && !request.problem().empty())
    return absl::InvalidArgumentError("a dialect cannot go with a problem; leave it out");
  if (request.webhook_url().empty()) return absl::OkStatus();
  if (options.check_webhook) return options.check_webhook(request.webhook_url());
  return WithReason(reason::kWebhookNotAllowed,
                    absl::InvalidArgumentError("this server sends no webhooks"));
}

absl::Status Examine(const Judge& judge, const Caller& caller,
                     const v1::CreateSubmissionRequest& request, const Library::Found& found,
                     Admission& admission) {
  NewSubmission& submission = admission.submission;
  const bool has_outputs = !request.outputs_digest().empty();
  if (!request.has_own_test() && found.ok())
    JUIZ_RETURN_IF_ERROR(CheckHandedIn((*found)->problem, request.has_source(), has_outputs));
  if (request.has_source() || !has_outputs) {
    JUIZ_ASSIGN_OR_RETURN(const Code code, CodeCompiler::Admit(request.source()));
    JUIZ_ASSIGN_OR_RETURN(submission.language, judge.NameLanguage(code));
    if (!request.has_own_test()) JUIZ_RETURN_IF_ERROR(CheckIsForContestants(judge, code));
    submission.needs = {Ability::Language(submission.language)};
  }
  admission.may_be_plugin =
      (absl::IsNotFound(found.status()) || absl::IsFailedPrecondition(found.status())) &&
      CheckProblemId(request.problem()).ok();
  if (admission.may_be_plugin || (found.ok() && *found != nullptr && (*found)->plugin != nullptr)) {
    submission.needs.insert(Ability::Plugin(request.problem()));
  }
  JUIZ_RETURN_IF_ERROR(DiscloseLookup(caller, found.status()));
  if (request.has_own_test()) return absl::OkStatus();

  const Problem& problem = (*found)->problem;
  if (problem.tests.empty())
    return absl::InvalidArgumentError("the problem has no tests; give a test of your own");
  submission.needs.merge(JuryNeeds(judge, problem));
  return absl::OkStatus();
}

}  // namespace

Admission AdmitRequest(const Judge& judge, const QueueOptions& options, const Caller& caller,
                       const v1::CreateSubmissionRequest& request, const Origin& origin,
                       const Library::Found& found) {
  Admission admission{.submission = {.id = RandomUuid(),
                                     .owner = caller.name,
                                     .idempotency_key = request.idempotency_key(),
                                     .problem = request.problem(),
                                     .own_test = request.has_own_test(),
                                     .webhook_url = request.webhook_url(),
                                     .origin = origin,
                                     .feedback = caller.feedback,
                                     .request = request.SerializeAsString()},
                      .refusal = CheckRequest(options, caller, request)};
  if (admission.refusal.ok()) admission.refusal = Examine(judge, caller, request, found, admission);
  return admission;
}

}  // namespace juiz
