plugin: sobe-desce.so
schema: juiz.problems.sobe_desce.v1.SobeDesceService
comparison: lines
generated:
  - {test: secret/08-many, generator: many, seed: 1}
  - {test: secret/09-endless, generator: endless, seed: 1}
  - {test: secret/10-largest, generator: crowded, seed: 1}
