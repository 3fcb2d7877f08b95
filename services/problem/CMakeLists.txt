juiz_add_library(juiz_problem SOURCES icpc.cc DEPS juiz_api_proto juiz_blob juiz_testset PkgConfig::YamlCpp)
