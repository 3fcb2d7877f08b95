juiz_add_test(testset_test SOURCES testset_test.cc DEPS juiz_testset)
