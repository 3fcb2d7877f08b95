# Laying out the problems that this tree holds.

add_custom_target(juiz_problems)

# juiz_add_problem(<id> [DESTINATION <plugins folder>]
#                  [[ROOT <folder>] PROTOS <file>... SOURCES <file>...])
# The target <id>_package, which lays out the current source folder as a problem: less its build
# files and plugin sources, and with <id>.so if there are SOURCES. With no DESTINATION it is a
# built-in problem, and is installed.
function(juiz_add_problem id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION;ROOT" "PROTOS;SOURCES")
  if(NOT arg_ROOT)
    set(arg_ROOT "${JUIZ_PROTO_DIR}")
  endif()
  if(arg_DESTINATION)
    set(package "${arg_DESTINATION}/${id}")
  else()
    set(package "${PROJECT_BINARY_DIR}/lib/juiz/plugins/${id}")
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
  list(FILTER files INCLUDE REGEX "^([^/]+\\.yaml|(data|output_validators?|statement|submissions)/.*)$")
  set(parts ${files})
  list(TRANSFORM parts REPLACE "/.*" "")
  list(REMOVE_DUPLICATES parts)
  list(TRANSFORM parts PREPEND "${package}/" OUTPUT_VARIABLE copies)

  # The list changes when a file is removed, so the copy is made anew then too.
  set(manifest "${CMAKE_CURRENT_BINARY_DIR}/${id}.manifest")
  file(CONFIGURE OUTPUT "${manifest}" CONTENT "${files}" @ONLY)
  add_custom_command(
    OUTPUT "${package}/juiz.yaml"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf ${copies}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${package}"
    COMMAND cp -R ${parts} "${package}"
    DEPENDS ${files} "${manifest}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Laying out the problem ${id}"
    VERBATIM)
  add_custom_target(${id}_package ALL DEPENDS "${package}/juiz.yaml")

  if(arg_SOURCES)
    juiz_add_plugin(${id} DESTINATION "${package}" ROOT "${arg_ROOT}" PROTOS ${arg_PROTOS}
      SOURCES ${arg_SOURCES})
    juiz_runs_in_sandbox(${id}_plugin ${id}_proto)
    add_dependencies(${id}_package ${id}_plugin)
  endif()
  if(NOT arg_DESTINATION)
    add_dependencies(juiz_problems ${id}_package)
    install(DIRECTORY "${package}" DESTINATION lib/juiz/plugins)
  endif()
endfunction()
