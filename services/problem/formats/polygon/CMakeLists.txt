target_sources(juiz_problem PRIVATE importer.cc notices.cc programs.cc self_tests.cc solutions.cc tests.cc)
