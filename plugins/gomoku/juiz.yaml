plugin: gomoku.so
schema: juiz.problems.gomoku.v1.GomokuService
comparison: lines
generated:
  - {test: secret/09-crowded, generator: crowded, seed: 1}
  - {test: secret/10-crowded, generator: crowded, seed: 2}
  - {test: secret/11-crowded, generator: crowded, seed: 3}
