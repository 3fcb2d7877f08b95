juiz_add_test(program_test
  SOURCES build_cache_test.cc languages_test.cc python_test.cc sources_test.cc verdicts_test.cc
  DEPS juiz_program LANDLOCK *)

juiz_add_test(started_python_test SOURCES started_python_test.cc
  DEPS juiz_program juiz_test_support LANDLOCK *)
