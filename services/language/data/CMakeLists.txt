file(GLOB_RECURSE languages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" languages/*)
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/juiz/languages")
juiz_add_files(share/juiz JuizJavac.java JuizMain.java JuizPrepare.java
  unsupported_languages.yaml ${languages})
