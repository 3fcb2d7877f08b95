juiz_add_library(juiz_test_schemas SOURCES schemas.cc DEPS juiz_schema)
target_compile_options(juiz_test_schemas PRIVATE -O0)
juiz_add_test(schema_test SOURCES generator_test.cc load_test.cc rules_test.cc shrinker_test.cc
  source_test.cc text_test.cc typed_test.cc DEPS juiz_test_schemas)
juiz_add_test(schema_validator_test SOURCES validator_test.cc
  DEPS juiz_test_schemas juiz_test_support)
juiz_add_test(schema_limits_test SOURCES schema_limits_test.cc
  DEPS juiz_test_schemas juiz_test_support)
