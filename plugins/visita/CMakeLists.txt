juiz_add_problem(visita PROTOS juiz/problems/visita/v1/visita.proto SOURCES visita.cc)
