juiz_add_library(juiz_problem
  SOURCES chores.cc importer.cc package_files.cc plugin_package.cc read_budget.cc unpack.cc
          formats/bare.cc formats/group_builder.cc formats/programs.cc formats/test_pattern.cc
          formats/yaml.cc formats/yaml_limits.cc
  DEPS juiz_api_proto juiz_blob juiz_language juiz_testset absl::flat_hash_map absl::flat_hash_set
    absl::str_format nlohmann_json::nlohmann_json PkgConfig::YamlCpp pugixml::pugixml)

add_subdirectory(formats/boca)
add_subdirectory(formats/cms)
add_subdirectory(formats/dmoj)
add_subdirectory(formats/icpc)
add_subdirectory(formats/polygon)
