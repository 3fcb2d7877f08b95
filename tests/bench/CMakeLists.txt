juiz_add_program(juiz_bench DIRECTORY "${JUIZ_TEST_BIN_DIR}"
  SOURCES judge0_case.cc main.cc neighbours_case.cc peers.cc plugin_cases.cc program_cases.cc
          queue_cases.cc race.cc runtimes_case.cc scale_case.cc stress_cases.cc table.cc verify_case.cc workload.cc
  DEPS juiz_client juiz_postgres juiz_submissions juiz_test_platform
       absl::flags absl::flags_parse CURL::libcurl nlohmann_json::nlohmann_json)
