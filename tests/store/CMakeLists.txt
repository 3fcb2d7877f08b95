juiz_add_test(store_test
  SOURCES database_test.cc store_test.cc
  DEPS juiz_library juiz_postgres juiz_test_support)
