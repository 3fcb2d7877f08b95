juiz_add_problem(bits
  PROTOS juiz/problems/bits/v1/bits.proto juiz/problems/bits_at_most/v1/bits_at_most.proto
  SOURCES bits.cc)
