juiz_add_protos(juiz_options_proto PROTOS juiz/v1/options.proto)
set(services juiz/v1/judge.proto juiz/v1/problem.proto juiz/v1/submission.proto)
juiz_add_protos(juiz_api_proto
  PROTOS ${services} juiz/v1/capabilities.proto juiz/v1/result.proto juiz/v1/stress.proto
         juiz/v1/verify.proto)
juiz_add_protos(juiz_api_grpc GRPC PROTOS ${services} DEPS juiz_api_proto gRPC::grpc++)

find_path(JUIZ_GRPC_PROTO_DIR grpc/reflection/v1/reflection.proto PATH_SUFFIXES share/grpc-proto
  PATHS /usr/share/grpc-proto DOC "The folder of gRPC's standard .proto files" REQUIRED)
juiz_add_protos(juiz_standard_proto ROOT "${JUIZ_GRPC_PROTO_DIR}"
  PROTOS grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto
         grpc/reflection/v1alpha/reflection.proto)

file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" juiz/*.proto)
juiz_add_files(include ${protos})
