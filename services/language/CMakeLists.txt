juiz_add_library(juiz_language SOURCES language.cc language_file.cc registry.cc
  DEPS juiz_base PkgConfig::YamlCpp spdlog::spdlog)

add_subdirectory(data)
