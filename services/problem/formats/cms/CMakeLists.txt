target_sources(juiz_problem PRIVATE gen_file.cc importer.cc programs.cc scoring.cc tests.cc)
