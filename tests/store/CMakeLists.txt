juiz_add_test(store_test
  SOURCES database_test.cc store_test.cc
  DEPS juiz_postgres juiz_store juiz_test_support)
