plugin: pulosapo.so
schema: juiz.problems.pulosapo.v1.PulosapoService
comparison: lines
generated:
  - {test: secret/07-largest, generator: largest, seed: 1}
  - {test: secret/08-largest, generator: largest, seed: 2}
