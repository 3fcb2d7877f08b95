juiz_add_plugin(pulosapo PROTOS juiz/problems/pulosapo/v1/pulosapo.proto SOURCES pulosapo.cc)
