juiz_add_library(juiz_setup SOURCES flags.cc setup.cc DEPS juiz_cli juiz_grpc)

juiz_add_program(juizd DIRECTORY "${JUIZ_BIN_DIR}"
  SOURCES logging.cc main.cc migrate_command.cc platforms.cc serve.cc stores.cc token_commands.cc
  DEPS juiz_dmoj juiz_domjudge juiz_http juiz_jobe juiz_judge0 juiz_postgres juiz_sandbox_fusion
       juiz_setup juiz_store_copy juiz_webhook)

# One folder below the root, like bin/, so that InstallRoot() holds.
juiz_add_program(juizd-private DIRECTORY "${PROJECT_BINARY_DIR}/libexec"
  SOURCES private_main.cc DEPS juiz_setup juiz_quick_start)
add_dependencies(juizd juizd-private juiz_problems)
