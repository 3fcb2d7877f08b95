juiz_add_plugin(gomoku PROTOS juiz/problems/gomoku/v1/gomoku.proto SOURCES gomoku.cc)
