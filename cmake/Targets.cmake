# The build tree has the shape of an installation, so programs find their helpers by relative path.
set(JUIZ_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(JUIZ_LIBEXEC_DIR "${PROJECT_BINARY_DIR}/libexec/juiz")
set(JUIZ_PROTO_DIR "${PROJECT_SOURCE_DIR}/proto")

set(CMAKE_INSTALL_MESSAGE NEVER)

# juiz_add_library(<name> SOURCES <file>... [DEPS <target>...])
# A layer of the product. Headers are included by their path from the project's root.
function(juiz_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPS")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC ${arg_DEPS})
endfunction()

# juiz_add_program(<name> [SANDBOXED] DIRECTORY <folder> SOURCES <file>... [DEPS <target>...])
# One in bin/ or libexec/ of the build tree is installed in the same place.
function(juiz_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SANDBOXED" "DIRECTORY" "SOURCES;DEPS")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_DEPS})
  if(TARGET juiz_thread_annotations AND NOT arg_SANDBOXED)
    target_link_libraries(${name} PRIVATE juiz_thread_annotations)
  endif()
  if(arg_SANDBOXED)
    juiz_runs_in_sandbox(${name})
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
  cmake_path(RELATIVE_PATH arg_DIRECTORY BASE_DIRECTORY "${PROJECT_BINARY_DIR}")
  if(arg_DIRECTORY MATCHES "^(bin|libexec)")
    install(TARGETS ${name} DESTINATION "${arg_DIRECTORY}")
  endif()
endfunction()

# juiz_add_files(<folder> <file>...)
# Puts files in that folder of the build tree and of an installation. Each keeps its path from the
# current source folder.
function(juiz_add_files folder)
  foreach(file IN LISTS ARGN)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/${folder}/${file}" COPYONLY)
    cmake_path(GET file PARENT_PATH parent)
    install(FILES "${file}" DESTINATION "${folder}/${parent}")
  endforeach()
endfunction()
