juiz_add_test(problem_test SOURCES formats_test.cc icpc_test.cc DEPS juiz_problem)
