// A gRPC client of Juiz. It asks for one answer to Bits, then submits a program and awaits its
// verdict.
//
//   client ADDRESS FILE

#include <grpcpp/grpcpp.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>

#include "juiz/problems/bits/v1/bits.grpc.pb.h"
#include "juiz/v1/submission.grpc.pb.h"

namespace {

namespace bits = juiz::problems::bits::v1;
namespace v1 = juiz::v1;

grpc::Status Solve(const std::shared_ptr<grpc::Channel>& channel) {
  bits::Input input;
  input.set_n(10);
  input.set_k(3);
  bits::Output output;
  grpc::ClientContext context;
  grpc::Status status = bits::BitsService::Stub(channel).Solve(&context, input, &output);
  if (status.ok()) std::cout << output.count() << '\n';
  return status;
}

grpc::Status Submit(const std::shared_ptr<grpc::Channel>& channel,
                    const std::filesystem::path& path) {
  std::ifstream text(path, std::ios::binary);
  if (!text) return {grpc::StatusCode::NOT_FOUND, "cannot read " + path.string()};
  v1::CreateSubmissionRequest create;
  create.set_problem("bits");
  v1::SourceFile& file = *create.mutable_source()->add_files();
  file.set_name(path.filename().string());
  file.mutable_content()->assign(std::istreambuf_iterator<char>(text), {});

  v1::SubmissionService::Stub submissions(channel);
  v1::CreateSubmissionResponse created;
  grpc::ClientContext creating;
  grpc::Status status = submissions.CreateSubmission(&creating, create, &created);
  if (!status.ok()) return status;

  v1::WatchSubmissionRequest watch;
  watch.set_id(created.submission().id());
  grpc::ClientContext watching;
  const auto changes = submissions.WatchSubmission(&watching, watch);
  for (v1::WatchSubmissionResponse change; changes->Read(&change);) {
    if (change.submission().state() != v1::SUBMISSION_STATE_DONE) continue;
    std::cout << v1::Verdict_Name(change.submission().judgement().summary().verdict()) << '\n';
  }
  return changes->Finish();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: client ADDRESS FILE\n";
    return 2;
  }
  const auto channel = grpc::CreateChannel(argv[1], grpc::InsecureChannelCredentials());
  grpc::Status status = Solve(channel);
  if (status.ok()) status = Submit(channel, argv[2]);
  if (!status.ok()) std::cerr << status.error_message() << '\n';
  return status.ok() ? 0 : 1;
}
