#ifndef JUIZ_CLIENT_REMOTE_CHANNEL_H_
#define JUIZ_CLIENT_REMOTE_CHANNEL_H_

#include <grpcpp/channel.h>
#include <grpcpp/support/channel_arguments.h>

#include <memory>

#include "absl/status/statusor.h"
#include "client/connection.h"

namespace juiz::client {

// A channel to `options.address`, over TLS if that begins with https://, on which every call
// carries the token. It connects when it is used, so an error is that of the caller's files.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenRemoteChannel(
    const Connection::Options& options, const grpc::ChannelArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REMOTE_CHANNEL_H_
