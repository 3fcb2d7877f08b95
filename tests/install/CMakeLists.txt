# Only so that clang-tidy has the headers of docs/examples/client.
juiz_add_protos(bits_grpc GRPC PROTOS juiz/problems/bits/v1/bits.proto DEPS gRPC::grpc++)
