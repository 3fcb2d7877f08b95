juiz_add_library(juiz_export
  SOURCES boca.cc checking.cc cms.cc credits.cc executables.cc export.cc icpc.cc icpc_data.cc
          icpc_materials.cc language_codes.cc markdown.cc materials.cc programs.cc solutions.cc
          subtasks.cc writing.cc
  DEPS juiz_authoring PkgConfig::YamlCpp pugixml::pugixml)
juiz_add_files(share/juiz export_adapter.cc.in export_compare.cc.in export_boca_compile.sh.in
  export_boca_confine.sh.in export_boca_run.sh.in)
