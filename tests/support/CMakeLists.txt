juiz_add_library(juiz_test_support SOURCES juiz_process.cc outer_cap.cc postgres.cc DEPS juiz_base)
add_dependencies(juiz_test_support juiz juizd refusing)

juiz_add_program(refusing SANDBOXED DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES refusing.cc
  DEPS PkgConfig::Seccomp)

juiz_add_library(juiz_test_platform
  SOURCES contest.cc http.cc platform.cc
  DEPS juiz_standard_proto juiz_api_grpc juiz_test_support CURL::libcurl)
