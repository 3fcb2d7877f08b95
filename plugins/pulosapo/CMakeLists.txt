juiz_add_problem(pulosapo PROTOS juiz/problems/pulosapo/v1/pulosapo.proto SOURCES pulosapo.cc)
