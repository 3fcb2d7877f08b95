juiz_add_library(juiz_sandbox_fusion SOURCES api.cc reply.cc request.cc DEPS juiz_http)
