juiz_add_test(language_test SOURCES registry_test.cc DEPS juiz_language)

# These toolchains are small and quick. scripts/languages tries every language.
foreach(language IN ITEMS awk c99 cpp17 lua perl php ruby sqlite tcl)
  add_test(NAME "Verdicts/${language}"
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/matrix.py" --juiz "${PROJECT_BINARY_DIR}/bin/juiz"
            --data "${PROJECT_BINARY_DIR}/test-data" ${language})
endforeach()
