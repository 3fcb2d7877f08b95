juiz_add_program(juizd DIRECTORY "${JUIZ_BIN_DIR}"
  SOURCES flags.cc main.cc serve.cc stores.cc token_commands.cc
  DEPS juiz_postgres juiz_rpc CLI11::CLI11)
target_compile_definitions(juizd PRIVATE JUIZ_VERSION="${PROJECT_VERSION}")
add_dependencies(juizd juiz_problems)
