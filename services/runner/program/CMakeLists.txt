juiz_add_library(juiz_program
  SOURCES build_cache.cc build_step.cc capture.cc compiler.cc dialogue.cc invocation.cc
          language.cc languages.cc program.cc program_runner.cc sources.cc toolchain.cc
  DEPS juiz_api_proto juiz_blob juiz_sandbox PkgConfig::YamlCpp spdlog::spdlog)

add_subdirectory(data)
