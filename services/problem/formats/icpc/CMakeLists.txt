target_sources(juiz_problem PRIVATE data.cc domjudge.cc folder.cc importer.cc included.cc keys.cc
  prepare.cc python2.cc rules.cc scoring.cc self_tests.cc submissions.cc validators.cc)
