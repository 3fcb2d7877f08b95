# Not every system has a package of gRPC's standard .proto files.
set(standard "${PROJECT_BINARY_DIR}/standard-proto")
configure_file(standard/health.proto "${standard}/grpc/health/v1/health.proto" COPYONLY)
foreach(version IN ITEMS v1 v1alpha)
  configure_file(standard/reflection.proto.in
    "${standard}/grpc/reflection/${version}/reflection.proto" @ONLY)
endforeach()
juiz_add_protos(juiz_standard_proto ROOT "${standard}"
  PROTOS grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto
         grpc/reflection/v1alpha/reflection.proto)

juiz_add_library(juiz_grpc
  SOURCES authoring_calls.cc call.cc call_gate.cc dispatcher.cc export_call.cc health.cc
          heartbeat.cc import_call.cc
          judge_service.cc plugin_methods.cc problem_service.cc reflection.cc request_memory.cc request_reader.cc
          response_framer.cc server.cc submission_service.cc test_intake.cc
  DEPS juiz_api_grpc juiz_auth juiz_export juiz_net juiz_queue juiz_standard_proto ZLIB::ZLIB)
if(JUIZ_SANITIZE MATCHES thread)
  target_sources(juiz_grpc PRIVATE "${PROJECT_SOURCE_DIR}/tests/sanitizers/generic_handler.cc")
endif()
