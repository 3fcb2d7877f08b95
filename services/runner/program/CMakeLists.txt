juiz_add_library(juiz_program
  SOURCES activity.cc build_cache.cc build_step.cc cache_entry.cc compiler.cc invocation.cc
          named_pipe.cc pipe_recorder.cc process_group.cc program.cc sources.cc toolchain.cc toolchains.cc
  DEPS juiz_api_proto juiz_blob juiz_sandbox juiz_language spdlog::spdlog)
