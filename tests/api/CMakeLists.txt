juiz_add_test(grpc_test SOURCES grpc_test.cc DEPS juiz_grpc NEEDS juiz_problems)
juiz_add_test(transport_test SOURCES connections_test.cc raw_client.cc requests_test.cc
  DEPS juiz_grpc juiz_test_platform)
