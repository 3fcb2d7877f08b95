racket:
  name: Racket
  rank: 300
  extensions: [.rkt]
  platforms: {dmoj: [RKT], sandbox-fusion: {ids: [racket], interpreted: true}}
  mounts: [/etc/racket]
  tools: [racket]
  package: racket
  version: ["{tool}", --version]
  compile: ["{tool}", -l-, raco, make, "{main}"]
  compile_seconds: 30
  keep: [.]
  run: ["{tool}", -u, "{main}"]
  # The kept files have lost their times.
  run_environment: [PLT_COMPILED_FILE_CHECK=exists]
  extra_seconds: 0.8
  extra_memory_mib: 160
  out_of_memory: [out of memory]
  self_test: |
    #lang racket/base
    (display (+ (read) (read)))
