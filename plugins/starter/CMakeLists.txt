# What `juiz new` copies. A file named *.tmpl loses that ending, and has its @NAMES@ filled in.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  problem/* plugin/* checker/* interactor/* subtasks/*)
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/juiz/starter")
juiz_add_files(share/juiz/starter ${files})
