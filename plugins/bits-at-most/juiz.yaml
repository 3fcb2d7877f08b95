plugin: ../bits/bits.so
schema: juiz.problems.bits_at_most.v1.BitsAtMostService
comparison: lines
generated:
  - {test: secret/8-largest, generator: random, seed: 1}
