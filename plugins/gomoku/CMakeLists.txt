juiz_add_problem(gomoku PROTOS juiz/problems/gomoku/v1/gomoku.proto SOURCES gomoku.cc)
