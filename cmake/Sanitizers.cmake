set(JUIZ_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

# A sanitizer's runtime cannot live under the sandbox's filter and limits, so these targets get only
# the checks that need none.
function(juiz_runs_in_sandbox)
  foreach(target IN LISTS ARGN)
    if(JUIZ_SANITIZE)
      target_compile_options(${target} PRIVATE
        -fno-sanitize=all -fsanitize=undefined -fsanitize-trap=undefined -fno-sanitize=vptr,function)
      target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
      target_link_options(${target} PRIVATE -fno-sanitize=all)
    endif()
  endforeach()
endfunction()

if(NOT JUIZ_SANITIZE)
  return()
endif()

add_compile_options(-fsanitize=${JUIZ_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=${JUIZ_SANITIZE})
# This check opens a pipe, and so reports falsely in the tests that leave a server no descriptor.
add_compile_options(-fno-sanitize=vptr)

if(JUIZ_SANITIZE MATCHES thread)
  add_library(juiz_thread_annotations OBJECT tests/sanitizers/thread_annotations.cc)
  target_link_libraries(juiz_thread_annotations PUBLIC gRPC::grpc absl::synchronization)
  target_compile_options(juiz_thread_annotations PRIVATE -fno-sanitize=all)
endif()
