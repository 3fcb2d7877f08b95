juiz_add_test(judge_test
  SOURCES compare_test.cc conventions_test.cc evaluation_test.cc group_scorer_test.cc
          json_value_test.cc jury_test.cc named_files_test.cc run_test.cc
  DEPS juiz_judge NEEDS juiz_problems LANDLOCK JuryTest.* NamedFilesTest.*)
