juiz_add_program(spawn_bench DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES spawn_bench.cc DEPS juiz_sandbox)
add_dependencies(spawn_bench probe_trivial)
