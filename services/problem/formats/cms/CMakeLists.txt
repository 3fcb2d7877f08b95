target_sources(juiz_problem PRIVATE importer.cc scoring.cc test_pattern.cc)
