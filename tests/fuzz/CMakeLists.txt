# libFuzzer needs Clang and instrumented libraries, so only scripts/fuzz builds these.
if(NOT JUIZ_SANITIZE MATCHES "fuzzer")
  return()
endif()

juiz_add_library(juiz_fuzz_oracles SOURCES oracles.cc DEPS juiz_test_schemas)
juiz_add_program(write_seeds DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES write_seeds.cc
  DEPS juiz_fuzz_oracles LibArchive::LibArchive)
add_custom_target(fuzzers DEPENDS write_seeds)

foreach(name archive expression layout package parser printer proto)
  juiz_add_program(${name}_fuzzer DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES ${name}_fuzzer.cc
    DEPS juiz_fuzz_oracles)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
target_link_libraries(archive_fuzzer PRIVATE juiz_testset)
target_link_libraries(package_fuzzer PRIVATE juiz_problem)
