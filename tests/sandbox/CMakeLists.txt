# They are static, as compiled submissions are, except for the one that loads a library.
set(probes)
foreach(probe IN ITEMS array consume interpreter reach share trivial)
  juiz_add_program(probe_${probe} SANDBOXED DIRECTORY "${JUIZ_TEST_BIN_DIR}/probes"
    SOURCES probes/${probe}.cc)
  set_target_properties(probe_${probe} PROPERTIES OUTPUT_NAME ${probe})
  # They misbehave on purpose.
  target_compile_options(probe_${probe} PRIVATE -fno-sanitize=all)
  if(NOT probe STREQUAL interpreter)
    target_link_options(probe_${probe} PRIVATE -static)
  endif()
  list(APPEND probes probe_${probe})
endforeach()

juiz_add_test(sandbox_test
  SOURCES confinement_test.cc fixture.cc fork_test.cc host_test.cc landlock_test.cc
          limits_test.cc neighbours_test.cc running_test.cc sharing_test.cc stopped_helper_test.cc
  DEPS juiz_sandbox
  NEEDS ${probes} refusing)
