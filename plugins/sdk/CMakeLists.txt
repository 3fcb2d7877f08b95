juiz_add_library(juiz_sdk SOURCES plugin.cc DEPS juiz_options_proto)
set_target_properties(juiz_sdk PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# The SDK as a plugin outside this tree finds it.
set(sdk "${PROJECT_BINARY_DIR}/share/juiz/sdk")
foreach(file abi.h plugin.cc plugin.h random.h)
  configure_file(${file} "${sdk}/plugins/sdk/${file}" COPYONLY)
endforeach()
configure_file(JuizConfig.cmake "${sdk}/JuizConfig.cmake" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/proto/juiz/v1/options.proto" "${sdk}/juiz/v1/options.proto"
  COPYONLY)

# juiz_add_package(<id> [DESTINATION <plugins folder>])
# Lays out the current source folder as the problem <id>, less its build files and plugin sources.
function(juiz_add_package id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION" "")
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION "${JUIZ_PLUGINS_DIR}")
  endif()
  set(package "${arg_DESTINATION}/${id}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
  list(FILTER files INCLUDE REGEX "^([^/]+\\.yaml|(data|statement|submissions)/.*)$")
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
  if(arg_DESTINATION STREQUAL JUIZ_PLUGINS_DIR)
    add_dependencies(juiz_problems ${id}_package)
  endif()
endfunction()

# juiz_add_plugin(<id> [DESTINATION <plugins folder>] [ROOT <folder>] PROTOS <file>...
#                 SOURCES <file>...)
# The same, with the library <id>.so in it. PROTOS are named from ROOT, as for juiz_add_protos().
function(juiz_add_plugin id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION;ROOT" "PROTOS;SOURCES")
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION "${JUIZ_PLUGINS_DIR}")
  endif()
  juiz_add_package(${id} DESTINATION "${arg_DESTINATION}")
  juiz_add_protos(${id}_proto ROOT ${arg_ROOT} PROTOS ${arg_PROTOS} DEPS juiz_options_proto)
  add_library(${id}_plugin MODULE ${arg_SOURCES})
  target_link_libraries(${id}_plugin PRIVATE ${id}_proto juiz_sdk)
  set_target_properties(${id}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${id} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${arg_DESTINATION}/${id}")
  add_dependencies(${id}_package ${id}_plugin)
endfunction()

add_custom_target(juiz_problems)
