add_subdirectory(mischief)

juiz_add_test(e2e_test SOURCES client_test.cc plugins_test.cc server_test.cc source_test.cc
          stress_test.cc verify_test.cc
  DEPS juiz_api_grpc juiz_test_support nlohmann_json::nlohmann_json
  NEEDS mischief_package mischief_changed other_abi LANDLOCK Misbehaviour*/Confined PluginFolder.* Verify.*)

juiz_add_test(evaluate_test SOURCES evaluate_test.cc
  DEPS juiz_api_grpc juiz_test_support nlohmann_json::nlohmann_json LANDLOCK Evaluate.Assertions*)

juiz_add_test(import_test SOURCES import_test.cc
  DEPS juiz_api_grpc juiz_test_support nlohmann_json::nlohmann_json pugixml::pugixml)

juiz_add_test(grade_test SOURCES checking_test.cc grade_test.cc
  DEPS juiz_test_support nlohmann_json::nlohmann_json)

juiz_add_test(usability_test SOURCES build_test.cc checkout_test.cc diagnosis_test.cc
          generator_test.cc setting_test.cc subtask_test.cc usability_test.cc
  DEPS juiz_test_support nlohmann_json::nlohmann_json)

juiz_add_test(added_language_test SOURCES added_language_test.cc
  DEPS juiz_test_platform nlohmann_json::nlohmann_json)

juiz_add_test(host_test SOURCES damage_test.cc host_test.cc
  DEPS juiz_test_platform nlohmann_json::nlohmann_json)
