set(JUIZ_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${JUIZ_GENERATED_DIR}")

# juiz_add_protos(<name> [GRPC] [ROOT <folder>] PROTOS <file>... [DEPS <target>...])
# A library of the messages in PROTOS or, with GRPC, of their services. The files are named from
# ROOT, which is proto/ by default, and so are their headers.
function(juiz_add_protos name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "ROOT" "PROTOS;DEPS")
  if(NOT arg_ROOT)
    set(arg_ROOT "${PROJECT_SOURCE_DIR}/proto")
  endif()
  if(arg_GRPC)
    set(suffix grpc.pb)
    set(flags "--grpc_out=${JUIZ_GENERATED_DIR}"
              "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  else()
    set(suffix pb)
    set(flags "--cpp_out=${JUIZ_GENERATED_DIR}")
  endif()

  set(sources)
  foreach(proto IN LISTS arg_PROTOS)
    string(REGEX REPLACE "proto$" "${suffix}" stem "${JUIZ_GENERATED_DIR}/${proto}")
    add_custom_command(
      OUTPUT "${stem}.cc" "${stem}.h"
      COMMAND protobuf::protoc ${flags} -I "${arg_ROOT}" -I "${PROJECT_SOURCE_DIR}/proto"
              "${arg_ROOT}/${proto}"
      DEPENDS "${arg_ROOT}/${proto}" "${PROJECT_SOURCE_DIR}/proto/juiz/v1/options.proto"
      VERBATIM)
    list(APPEND sources "${stem}.cc" "${stem}.h")
  endforeach()

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC "${JUIZ_GENERATED_DIR}")
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf ${arg_DEPS})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  if(NOT arg_GRPC)
    # Every file of messages defines the same static tables.
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()
