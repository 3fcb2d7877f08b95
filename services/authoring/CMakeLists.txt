juiz_add_library(juiz_authoring
  SOURCES finish.cc jury_runs.cc limit_finder.cc test_maker.cc verify.cc
  DEPS juiz_judge)
