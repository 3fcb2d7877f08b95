plugin: pulosapo.so
schema: juiz.problems.pulosapo.v1.PulosapoService
comparison: lines
generated:
  - {test: secret/07-largest, generator: random, seed: 1}
  - {test: secret/08-largest, generator: random, seed: 2}
