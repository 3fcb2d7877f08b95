plugin: gomoku.so
schema: juiz.problems.gomoku.v1.GomokuService
comparison: lines
generated:
  - {test: secret/09-crowded, generator: random, seed: 1}
  - {test: secret/10-crowded, generator: random, seed: 2}
  - {test: secret/11-crowded, generator: random, seed: 3}
