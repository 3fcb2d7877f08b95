# For a plugin that is built outside Juiz's own tree: find_package(Juiz), then juiz_plugin().

include(CMakeFindDependencyMacro)
find_dependency(Protobuf MODULE)

# juiz_plugin(<id> SCHEMA <file> SOURCES <file>...)
# Builds <id>.so into the current source folder, which is the problem's. The header of schema.proto
# is "<id>/schema.pb.h", since no two problems of one server may share a file's name.
function(juiz_plugin id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCHEMA" "SOURCES")
  set(sdk "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated/${id}")
  string(REGEX REPLACE "proto$" "pb.cc" messages "${generated}/${id}/${arg_SCHEMA}")
  set(options "${generated}/juiz/v1/options.pb.cc")
  file(MAKE_DIRECTORY "${generated}")
  add_custom_command(
    OUTPUT "${messages}" "${options}"
    COMMAND protobuf::protoc "--cpp_out=${generated}" "--proto_path=${sdk}" "--proto_path=${id}=."
            "${id}/${arg_SCHEMA}" juiz/v1/options.proto
    DEPENDS "${arg_SCHEMA}" "${sdk}/juiz/v1/options.proto"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)

  add_library(${id}_plugin MODULE ${arg_SOURCES} "${messages}" "${options}"
    "${sdk}/plugins/sdk/plugin.cc")
  target_compile_features(${id}_plugin PRIVATE cxx_std_20)
  target_include_directories(${id}_plugin PRIVATE "${sdk}" "${generated}")
  target_link_libraries(${id}_plugin PRIVATE protobuf::libprotobuf)
  if(NOT CMAKE_BUILD_TYPE)
    target_compile_options(${id}_plugin PRIVATE -O2)
  endif()
  set_target_properties(${id}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${id} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
