juiz_add_library(juiz_http
  SOURCES health.cc http_server.cc metrics.cc router.cc status_pages.cc waiting_room.cc
  DEPS juiz_auth juiz_net juiz_queue juiz_worker nlohmann_json::nlohmann_json PkgConfig::Microhttpd
       prometheus-cpp::core)
