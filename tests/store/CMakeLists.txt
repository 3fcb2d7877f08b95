juiz_add_test(store_test
  SOURCES database_test.cc store_test.cc
  DEPS juiz_library juiz_postgres juiz_test_support)

juiz_add_test(store_operations_test
  SOURCES connections_test.cc migrate_test.cc stall_test.cc
  DEPS juiz_postgres juiz_store juiz_test_platform)
