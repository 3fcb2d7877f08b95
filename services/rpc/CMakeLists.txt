juiz_add_library(juiz_rpc
  SOURCES call_gate.cc generic_service.cc heartbeat.cc import_call.cc judge_service.cc
          problem_service.cc reflection.cc server.cc stress_calls.cc submission_service.cc
          test_intake.cc verify_call.cc
  DEPS juiz_api_grpc juiz_auth juiz_queue juiz_submission_grpc juiz_standard_proto)
