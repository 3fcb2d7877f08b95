juiz_add_plugin(visita PROTOS juiz/problems/visita/v1/visita.proto SOURCES visita.cc)
