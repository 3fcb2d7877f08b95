plugin: visita.so
schema: juiz.problems.visita.v1.VisitaService
comparison: lines
generated:
  - {test: secret/06-largest, generator: random, seed: 1}
  - {test: secret/07-star, generator: star, seed: 1}
  - {test: secret/08-path, generator: path, seed: 1}
