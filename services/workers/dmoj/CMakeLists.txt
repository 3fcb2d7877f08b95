juiz_add_library(juiz_dmoj SOURCES bridge.cc grading.cc problem_folders.cc worker.cc
  DEPS juiz_queue juiz_worker CURL::libcurl nlohmann_json::nlohmann_json ZLIB::ZLIB)
