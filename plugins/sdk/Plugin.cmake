# Building solver plugins, in Juiz's own tree and outside it.

# The library juiz_sdk, whose headers are in `include`/juiz/sdk.
function(juiz_add_sdk source include)
  add_library(juiz_sdk STATIC EXCLUDE_FROM_ALL "${source}")
  target_include_directories(juiz_sdk PUBLIC "${include}")
  target_compile_options(juiz_sdk PRIVATE "-iquote${include}/juiz/sdk")
  target_compile_features(juiz_sdk PUBLIC cxx_std_20)
  target_link_libraries(juiz_sdk PUBLIC juiz_options_proto)
  set_target_properties(juiz_sdk PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

# juiz_add_plugin(<id> PROTOS <file>... SOURCES <file>... [ROOT <folder>] [DESTINATION <folder>])
# The target <id>_plugin, which builds <id>.so into DESTINATION: by default the current source
# folder, which is the problem's.
#
# PROTOS are named from ROOT, and so are their headers. Without ROOT they are in the current source
# folder, and the header of schema.proto is "<id>/schema.pb.h", since no two problems of one server
# may share a file's name.
function(juiz_add_plugin id)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESTINATION;ROOT" "PROTOS;SOURCES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_PROTOS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Write juiz_add_plugin(${id} PROTOS <file>... SOURCES <file>...).")
  endif()
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  if(NOT arg_ROOT)
    set(arg_ROOT "${CMAKE_CURRENT_SOURCE_DIR}" AS ${id})
  endif()
  juiz_add_protos(${id}_proto ROOT ${arg_ROOT} PROTOS ${arg_PROTOS} DEPS juiz_options_proto)
  add_library(${id}_plugin MODULE ${arg_SOURCES})
  target_link_libraries(${id}_plugin PRIVATE ${id}_proto juiz_sdk)
  set_target_properties(${id}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${id} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${arg_DESTINATION}")
  if(NOT CMAKE_BUILD_TYPE)
    # A solver is timed.
    foreach(target ${id}_plugin ${id}_proto juiz_sdk)
      target_compile_options(${target} PRIVATE -O2)
    endforeach()
  endif()
endfunction()
