# From the bottom up: a layer may use only those listed before it.
add_subdirectory(base)
add_subdirectory(testset)
