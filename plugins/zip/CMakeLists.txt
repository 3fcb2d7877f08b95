juiz_add_problem(zip PROTOS juiz/problems/zip/v1/zip.proto SOURCES zip.cc)
