target_sources(juiz_problem PRIVATE case_files.cc cases.cc config.cc importer.cc programs.cc)
juiz_add_files(share/juiz dmoj_checkers.py dmoj_driver.py)
