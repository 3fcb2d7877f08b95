target_sources(juiz_authoring PRIVATE build.cc changes.cc lock.cc planned_input.cc)
