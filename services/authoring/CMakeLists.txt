juiz_add_library(juiz_authoring
  SOURCES finish.cc jury_runs.cc limit_finder.cc submission_check.cc test_maker.cc verify.cc
  DEPS juiz_judge)
