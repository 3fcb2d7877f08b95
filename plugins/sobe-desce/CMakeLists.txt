juiz_add_problem(sobe-desce PROTOS juiz/problems/sobe_desce/v1/sobe_desce.proto SOURCES sobe_desce.cc)
