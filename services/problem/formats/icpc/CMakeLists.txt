target_sources(juiz_problem PRIVATE data.cc domjudge.cc folder.cc importer.cc included.cc keys.cc
  plan_command.cc prepare.cc python2.cc rules.cc scoring.cc self_tests.cc submissions.cc test_plan.cc
  validators.cc)
