# c/, cpp/, problem/ and span.proto are frozen: they are what a user of the first release wrote.

file(READ c/span.binpb descriptors HEX)
string(REGEX REPLACE ".." "0x\\0," descriptors "${descriptors}")
file(CONFIGURE OUTPUT span_descriptors.inc CONTENT "${descriptors}\n")

add_library(span_c MODULE c/span.c)
target_include_directories(span_c PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_library(span_renamed OBJECT c/span.c)
target_include_directories(span_renamed PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(span_renamed PRIVATE juiz_plugin=first_plugin)
set_target_properties(span_renamed PROPERTIES POSITION_INDEPENDENT_CODE ON)
foreach(name span_older span_newer span_newer_hook)
  add_library(${name} MODULE resized.c $<TARGET_OBJECTS:span_renamed>)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
endforeach()
target_compile_definitions(span_older PRIVATE "SIZE=offsetof(JuizProblem,produce_only)" NEW_MEMBER=1)
target_compile_definitions(span_newer PRIVATE "SIZE=sizeof(problem)" NEW_MEMBER=0)
target_compile_definitions(span_newer_hook PRIVATE "SIZE=sizeof(problem)" NEW_MEMBER=1)

juiz_add_protos(span_proto ROOT "${CMAKE_CURRENT_SOURCE_DIR}" PROTOS span.proto
  DEPS juiz_options_proto)
add_library(span_cpp MODULE cpp/span.cc)
target_link_libraries(span_cpp PRIVATE span_proto juiz_sdk)

set(libraries span_c span_cpp span_older span_newer span_newer_hook)
set_target_properties(${libraries} PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-libraries")
juiz_runs_in_sandbox(${libraries} span_renamed span_proto)

juiz_add_test(first_plugin_test SOURCES first_plugin_test.cc
  DEPS juiz_test_support nlohmann_json::nlohmann_json NEEDS ${libraries})
