juiz_add_library(juiz_test_support SOURCES juiz_process.cc postgres.cc DEPS juiz_base)
add_dependencies(juiz_test_support juiz juizd)

juiz_add_library(juiz_test_platform
  SOURCES contest.cc http.cc platform.cc
  DEPS juiz_standard_proto juiz_api_grpc juiz_test_support CURL::libcurl)
