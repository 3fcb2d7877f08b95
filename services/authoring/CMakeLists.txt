juiz_add_library(juiz_authoring
  SOURCES finish.cc jury_runs.cc limit_finder.cc submission_check.cc test_maker.cc verify.cc
          data_checks.cc examiner.cc generate.cc input_maker.cc package_schema.cc search_inputs.cc
          generator_program.cc size_mix.cc stress.cc submission_times.cc time_margins.cc
  DEPS juiz_judge juiz_store)

add_subdirectory(test_plan)
