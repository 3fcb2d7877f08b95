# What `juiz new` copies. A file named *.tmpl loses that ending, and has its @NAMES@ filled in.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" problem/* plugin/*)
set(starter "${PROJECT_BINARY_DIR}/share/juiz/starter")
file(REMOVE_RECURSE "${starter}")
foreach(file IN LISTS files)
  configure_file("${file}" "${starter}/${file}" COPYONLY)
endforeach()
