find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One folder below the build's root, like bin/, so that InstallRoot() holds in tests too.
set(JUIZ_TEST_BIN_DIR "${PROJECT_BINARY_DIR}/test-bin")

# Tests reach their data files through this link, so no compile command holds the checkout's path
# and the compiler cache serves every checkout.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/source" SYMBOLIC)

# juiz_add_test(<name> SOURCES <file>... [DEPS <target>...] [NEEDS <target>...]
#               [LANDLOCK <filter>...])
# NEEDS names the programs and plugins that the test starts. The cases that match a LANDLOCK filter
# are run a second time, on a host that refuses namespaces.
function(juiz_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPS;NEEDS;LANDLOCK")
  juiz_add_program(${name} DIRECTORY "${JUIZ_TEST_BIN_DIR}" SOURCES ${arg_SOURCES}
    DEPS ${arg_DEPS} juiz_base GTest::gmock GTest::gtest_main)
  # Optimizing a test's own code takes far longer than it saves.
  target_compile_options(${name} PRIVATE -O0)
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  foreach(filter IN LISTS arg_LANDLOCK)
    add_dependencies(${name} refusing)
    add_test(NAME "Landlock/${name}/${filter}"
      COMMAND refusing namespaces $<TARGET_FILE:${name}> "--gtest_filter=${filter}")
    # A filter that matches nothing must not pass.
    set_tests_properties("Landlock/${name}/${filter}" PROPERTIES
      FAIL_REGULAR_EXPRESSION "Running 0 tests" TIMEOUT 900)
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(base)
add_subdirectory(testset)
add_subdirectory(blob)
add_subdirectory(language)
add_subdirectory(problem)
add_subdirectory(schema)
add_subdirectory(fuzz)
add_subdirectory(sandbox)
add_subdirectory(runner/program)
add_subdirectory(judge)
add_subdirectory(authoring)
add_subdirectory(library)
add_subdirectory(api)
add_subdirectory(store)
add_subdirectory(queue)
add_subdirectory(compat)
add_subdirectory(e2e)
add_subdirectory(kinds)
add_subdirectory(export)
add_subdirectory(compat/plugin)
add_subdirectory(bench)
add_subdirectory(install)
