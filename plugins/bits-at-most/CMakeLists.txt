# Its solvers are in bits.so.
juiz_add_problem(bits-at-most)
