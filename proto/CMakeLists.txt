juiz_add_protos(juiz_options_proto PROTOS juiz/v1/options.proto)
juiz_add_protos(juiz_api_proto PROTOS juiz/v1/judge.proto juiz/v1/problem.proto juiz/v1/result.proto)
juiz_add_protos(juiz_api_grpc GRPC PROTOS juiz/v1/judge.proto juiz/v1/problem.proto
  DEPS juiz_api_proto gRPC::grpc++)
