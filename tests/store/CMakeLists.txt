juiz_add_test(store_test SOURCES store_test.cc DEPS juiz_store)
