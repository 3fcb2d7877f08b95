juiz_add_library(juiz_jobe SOURCES api.cc file_cache.cc languages.cc run.cc run_spec.cc
  DEPS juiz_http)
