# The build tree has the shape of an installation, so programs find their helpers by relative path.
set(JUIZ_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(JUIZ_LIBEXEC_DIR "${PROJECT_BINARY_DIR}/libexec/juiz")
set(JUIZ_PLUGINS_DIR "${PROJECT_BINARY_DIR}/lib/juiz/plugins")

# juiz_add_library(<name> SOURCES <file>... [DEPS <target>...])
# A layer of the product. Headers are included by their path from the project's root.
function(juiz_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPS")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC ${arg_DEPS})
endfunction()

# juiz_add_program(<name> DIRECTORY <folder> SOURCES <file>... [DEPS <target>...])
function(juiz_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY" "SOURCES;DEPS")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_DEPS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
endfunction()
