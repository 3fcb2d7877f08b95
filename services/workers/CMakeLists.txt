juiz_add_library(juiz_worker SOURCES worker.cc DEPS juiz_base spdlog::spdlog)
add_subdirectory(dmoj)
add_subdirectory(domjudge)
