juiz_add_test(program_test SOURCES build_cache_test.cc languages_test.cc verdicts_test.cc
  DEPS juiz_program)

juiz_add_program(program_bench DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES program_bench.cc
  DEPS juiz_program)
