set(folder "${PROJECT_BINARY_DIR}/test-plugins")
juiz_add_problem(mischief DESTINATION "${folder}" ROOT "${PROJECT_SOURCE_DIR}"
  PROTOS tests/e2e/mischief/mischief.proto SOURCES mischief.cc)

# Libraries that tests put in its place.
add_library(mischief_changed MODULE mischief.cc)
target_link_libraries(mischief_changed PRIVATE mischief_proto juiz_sdk)
target_compile_definitions(mischief_changed PRIVATE MISCHIEF_CHANGED)
add_library(other_abi MODULE other_abi.c)
target_include_directories(other_abi PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(mischief_changed other_abi PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-libraries")
juiz_runs_in_sandbox(mischief_changed other_abi)
