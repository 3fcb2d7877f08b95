juiz_add_test(testset_test SOURCES testset_test.cc DEPS juiz_testset)
juiz_add_test(archive_limits_test SOURCES archive_limits_test.cc
  DEPS juiz_testset juiz_test_support absl::str_format)
