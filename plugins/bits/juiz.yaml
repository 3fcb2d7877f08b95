plugin: bits.so
schema: juiz.problems.bits.v1.BitsService
comparison: lines
generated:
  - {test: secret/large/6-largest, generator: random, seed: 1}
