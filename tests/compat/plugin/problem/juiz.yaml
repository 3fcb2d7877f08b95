plugin: span.so
schema: compat.span.SpanService
comparison: lines
generated:
  - {test: secret/3-widest, generator: widest, seed: 7}
