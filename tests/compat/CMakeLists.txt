juiz_add_test(stored_format_test
  SOURCES store_test.cc
  DEPS juiz_database juiz_test_platform nlohmann_json::nlohmann_json)
