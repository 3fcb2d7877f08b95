juiz_add_library(juiz_net
  SOURCES connections.cc descriptors.cc listener.cc socket_handle.cc
  DEPS juiz_base spdlog::spdlog)
