juiz_add_test(blob_test SOURCES blob_test.cc DEPS juiz_blob)
