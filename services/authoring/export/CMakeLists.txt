juiz_add_library(juiz_export
  SOURCES boca.cc checking.cc cms.cc export.cc icpc.cc programs.cc subtasks.cc writing.cc
  DEPS juiz_authoring)
juiz_add_files(share/juiz export_adapter.cc.in export_compare.cc.in)
