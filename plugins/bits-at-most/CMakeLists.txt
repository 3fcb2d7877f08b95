# Its solvers are in bits.so.
juiz_add_package(bits-at-most)
