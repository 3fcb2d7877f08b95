cmake_minimum_required(VERSION 3.25)
project(juiz VERSION 1.1.0 DESCRIPTION "A judging backend for programming contests" LANGUAGES C CXX)

option(JUIZ_BUILD_TESTS "Build the tests and benchmarks" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Dependencies)
include(Sanitizers)
include(QuickStart)
include(Targets)
include(Protos)
include(Problems)

add_subdirectory(proto)
add_subdirectory(plugins)
add_subdirectory(services)
add_subdirectory(client)
add_subdirectory(cmake/package)

if(JUIZ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
