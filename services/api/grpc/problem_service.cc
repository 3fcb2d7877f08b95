#include "juiz/v1/problem.pb.h"
#include "services/api/grpc/export_call.h"
#include "services/api/grpc/import_call.h"
#include "services/api/grpc/services.h"
#include "services/api/grpc/unary_call.h"
#include "services/base/status.h"
#include "services/queue/disclosure.h"

namespace juiz {
namespace {

constexpr int64_t kMostSampleBytes = kMiB;

absl::StatusOr<v1::GetProblemResponse> DescribeInFull(const Caller& caller,
                                                      const Library::Found& found) {
  JUIZ_RETURN_IF_ERROR(DiscloseLookup(caller, found.status()));
  const LoadedProblem& loaded = **found;
  v1::GetProblemResponse response;
  v1::Problem& problem = *response.mutable_problem() = Describe(loaded);
  problem.set_statement(loaded.problem.statement);
  if (loaded.plugin) problem.set_descriptors(loaded.plugin->schema().Descriptors());
  int64_t bytes = 0;
  for (size_t index = 0; index < loaded.problem.tests.size(); ++index) {
    const Test& test = loaded.problem.tests[index];
    if (!test.sample) continue;
    const auto own = loaded.problem.shown.find(index);
    const ShownSample shown = own == loaded.problem.shown.end() ? ShownSample() : own->second;
    const Content input = shown.input.value_or(test.input);
    const Content answer = shown.answer.value_or(test.answer.value_or(Content()));
    bytes += std::ssize(test.name) + input.size() + answer.size();
    if (bytes > kMostSampleBytes) break;
    v1::Sample& sample = *problem.add_samples();
    sample.set_name(test.name);
    JUIZ_ASSIGN_OR_RETURN(*sample.mutable_input(), input.ReadAll());
    JUIZ_ASSIGN_OR_RETURN(*sample.mutable_answer(), answer.ReadAll());
  }
  // These are the interactor's files, which hold what the solution has to find out.
  if (!loaded.problem.has_plain_outputs()) problem.clear_samples();
  Disclose(caller, problem);
  return response;
}

}  // namespace

RpcMethods ProblemMethods(const Services& services) {
  Library& library = services.library;
  const auto list = [&library](const Call& call, const auto&, const auto& reply) {
    library.List([caller = call.caller(), reply](absl::StatusOr<v1::ListProblemsResponse> all) {
      if (all.ok() && !caller.is_admin()) {
        all->clear_skipped();
        for (v1::Problem& problem : *all->mutable_problems()) Disclose(caller, problem);
      }
      reply(std::move(all));
    });
  };
  const auto get = [&library, &gate = services.gate](const Call& call, const auto& request,
                                                     const auto& reply) {
    if (request.id().starts_with('@')) {
      const absl::Status is_admin = gate.Identify(call.context(), Role::kAdmin).status();
      if (!is_admin.ok()) return reply(is_admin);
    }
    library.Find(request.id(), [caller = call.caller(), reply](const Library::Found& found) {
      reply(DescribeInFull(caller, found));
    });
  };
  const auto remove = [&library](const Call&, const auto& request, const auto& reply) {
    library.Delete(request.id(), [reply](const absl::Status& status) {
      status.ok() ? reply(v1::DeleteProblemResponse()) : reply(status);
    });
  };
  const std::string service = "/juiz.v1.ProblemService/";
  return {
      {service + "ListProblems",
       UnaryMethod<v1::ListProblemsRequest, v1::ListProblemsResponse>(Access::kSubmitter, list)},
      {service + "GetProblem",
       UnaryMethod<v1::GetProblemRequest, v1::GetProblemResponse>(Access::kSubmitter, get)},
      {service + "ImportProblem", ImportMethod(library)},
      {service + "BuildTests", BuildTestsMethod(services.library)},
      {service + "ExportProblem", ExportMethod(services)},
      {service + "DeleteProblem",
       UnaryMethod<v1::DeleteProblemRequest, v1::DeleteProblemResponse>(Access::kAdmin, remove)},
  };
}

}  // namespace juiz
