juiz_add_library(juiz_cli SOURCES command_line.cc completion.cc DEPS juiz_base CLI11::CLI11)
target_compile_definitions(juiz_cli PRIVATE JUIZ_VERSION="${PROJECT_VERSION}")

# The scripts only ask the program, so they are the same for both but for its name.
block()
  set(share "${PROJECT_BINARY_DIR}/share")
  foreach(PROGRAM juiz juizd)
    configure_file(completion.bash "${share}/bash-completion/completions/${PROGRAM}" @ONLY)
    configure_file(completion.zsh "${share}/zsh/site-functions/_${PROGRAM}" @ONLY)
    configure_file(completion.fish "${share}/fish/vendor_completions.d/${PROGRAM}.fish" @ONLY)
  endforeach()
endblock()
