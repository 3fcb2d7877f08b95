juiz_add_library(juiz_domjudge_client SOURCES client.cc
  DEPS juiz_worker CURL::libcurl nlohmann_json::nlohmann_json)
juiz_add_program(juiz-domjudge-relay DIRECTORY "${JUIZ_LIBEXEC_DIR}" SOURCES relay_main.cc
  DEPS juiz_domjudge_client)
juiz_add_library(juiz_domjudge
  SOURCES compile.cc downloads.cc journal.cc judgehost.cc judging.cc kept_outputs.cc task.cc
          test_run.cc worker.cc
  DEPS juiz_domjudge_client juiz_queue)
add_dependencies(juiz_domjudge juiz-domjudge-relay)
