juiz_add_test(export_test
  SOURCES export_test.cc
  DEPS juiz_test_support nlohmann_json::nlohmann_json)
