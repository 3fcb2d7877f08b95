juiz_add_library(juiz_problem
  SOURCES bare_importer.cc boca_importer.cc chores.cc cms_importer.cc group_builder.cc icpc.cc
    icpc_data.cc icpc_domjudge.cc icpc_folder.cc icpc_importer.cc icpc_rules.cc icpc_submissions.cc importer.cc package_files.cc
    polygon_importer.cc polygon_tests.cc sources.cc yaml.cc
  DEPS juiz_api_proto juiz_blob juiz_testset absl::flat_hash_map absl::flat_hash_set
    absl::str_format PkgConfig::YamlCpp pugixml::pugixml)
