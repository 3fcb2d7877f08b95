# From the bottom up: a layer may use only those listed before it.
add_subdirectory(base)
add_subdirectory(testset)
add_subdirectory(blob)
add_subdirectory(schema)
add_subdirectory(sandbox)
add_subdirectory(runner/program)
