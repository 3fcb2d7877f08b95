juiz_add_plugin(zip PROTOS juiz/problems/zip/v1/zip.proto SOURCES zip.cc)
