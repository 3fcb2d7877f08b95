juiz_add_test(problem_test SOURCES boca_test.cc cms_test.cc formats_test.cc icpc_files_test.cc
  icpc_notices_test.cc icpc_scoring_test.cc icpc_test.cc polygon_test.cc test_plan_test.cc
  yaml_test.cc
  DEPS juiz_problem)
juiz_add_test(read_limits_test SOURCES read_limits_test.cc DEPS juiz_problem juiz_test_support)
