#include "client/remote_channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/support/client_interceptor.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "client/exit.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

namespace hooks = grpc::experimental;

// gRPC's own call credentials need TLS, which a server on loopback need not have.
class Bearer final : public hooks::Interceptor, public hooks::ClientInterceptorFactoryInterface {
 public:
  explicit Bearer(std::string token) : token_(std::move(token)) {}

  hooks::Interceptor* CreateClientInterceptor(hooks::ClientRpcInfo*) override {
    return new Bearer(token_);
  }

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
      batch->GetSendInitialMetadata()->emplace("authorization", "Bearer " + token_);
    }
    batch->Proceed();
  }

 private:
  const std::string token_;
};

absl::StatusOr<std::string> ReadToken(const Connection::Options& options) {
  const absl::StatusOr<std::string> text =
      options.token_file.empty() ? options.token : ReadFile(options.token_file);
  JUIZ_RETURN_IF_ERROR(Unusable(text.status()));
  const absl::string_view token =
      absl::StripAsciiWhitespace(absl::StripPrefix(*text, kByteOrderMark));
  if (token.empty() && !options.token_file.empty())
    return absl::InvalidArgumentError(options.token_file +
                                      " is empty; `juizd token add` prints a token");
  if (std::ranges::all_of(token, absl::ascii_isgraph)) return std::string(token);
  return absl::InvalidArgumentError(
      absl::StrCat(options.token_file.empty() ? "JUIZ_TOKEN" : options.token_file,
                   " must hold the token alone, as one word of ASCII (not UTF-16)"));
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenRemoteChannel(
    const Connection::Options& options, const grpc::ChannelArguments& arguments) {
  absl::string_view address = options.address;
  const bool tls = absl::ConsumePrefix(&address, "https://");
  if (tls || absl::ConsumePrefix(&address, "http://")) absl::ConsumeSuffix(&address, "/");
  grpc::SslCredentialsOptions trust;
  if (!options.ca_file.empty()) {
    if (!tls)
      return absl::InvalidArgumentError(
          "a certificate authority is given, so the server's address must begin with https://");
    const absl::StatusOr<std::string> authorities = ReadFile(options.ca_file);
    JUIZ_RETURN_IF_ERROR(Unusable(authorities.status()));
    if (!absl::StrContains(*authorities, "CERTIFICATE-----"))
      return absl::InvalidArgumentError(
          options.ca_file + " holds no certificate in PEM; give the authority's .pem or .crt file");
    trust.pem_root_certs = *authorities;
  }
  JUIZ_ASSIGN_OR_RETURN(std::string token, ReadToken(options));
  std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>> interceptors;
  if (!token.empty()) interceptors.push_back(std::make_unique<Bearer>(std::move(token)));
  return hooks::CreateCustomChannelWithInterceptors(
      std::string(address), tls ? grpc::SslCredentials(trust) : grpc::InsecureChannelCredentials(),
      arguments, std::move(interceptors));
}

}  // namespace juiz::client
