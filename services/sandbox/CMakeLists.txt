juiz_add_library(juiz_sandbox
  SOURCES cgroup_parent.cc helper_pool.cc helper_process.cc host_facts.cc protocol.cc request.cc
          sandbox.cc
  DEPS juiz_base)

juiz_add_program(juiz-sandbox SANDBOXED DIRECTORY "${JUIZ_LIBEXEC_DIR}"
  SOURCES protocol.cc helper/cgroup.cc helper/cpu_share.cc helper/filter.cc helper/held_calls.cc
          helper/launch.cc helper/main.cc helper/meter.cc helper/processes.cc helper/sockets.cc
          helper/started_interpreter.cc
          helper/supervisor.cc helper/system.cc helper/wall_clock.cc helper/working_folder.cc
          helper/namespaces/file_system.cc helper/namespaces/namespaces.cc
          helper/landlock/landlock.cc helper/landlock/mediator.cc helper/landlock/ruleset.cc
          helper/landlock/run_folder.cc helper/landlock/temporary_files.cc
  DEPS PkgConfig::Seccomp)
# Loading libstdc++ would add a millisecond to each helper's start.
target_link_options(juiz-sandbox PRIVATE
  -static-libstdc++ -static-libgcc LINKER:-z,now LINKER:--gc-sections)

# Interpreters load it, so it needs only the C library.
add_library(juiz_fork MODULE fork/library.cc)
target_include_directories(juiz_fork PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(juiz_fork PRIVATE -fno-exceptions -fvisibility=hidden)
target_link_options(juiz_fork PRIVATE LINKER:-z,now)
set_target_properties(juiz_fork PROPERTIES
  PREFIX "" OUTPUT_NAME fork LIBRARY_OUTPUT_DIRECTORY "${JUIZ_LIBEXEC_DIR}")
juiz_runs_in_sandbox(juiz_fork)
install(TARGETS juiz_fork DESTINATION libexec/juiz)

add_dependencies(juiz_sandbox juiz-sandbox juiz_fork)
