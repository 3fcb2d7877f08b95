r:
  name: R
  rank: 300
  extensions: [.r, .R]
  platforms:
    judge0: {ids: [80, 99], file: script.r, interpreted: true}
    sandbox-fusion: {ids: [R], interpreted: true}
  mounts: [/etc/R]
  tools: [Rscript]
  package: r-base-core
  version: ["{tool}", --version]
  support_files: [r/profile.r]
  compile: ["{tool}", --default-packages=NULL, -e, "for (name in commandArgs(TRUE)) parse(name)", "{sources}"]
  keep: [.]
  run: ["{tool}", --max-ppsize=500000, "{main}"]
  run_environment: ["R_PROFILE_USER={support}/profile.r", OMP_NUM_THREADS=1, TZ=UTC]
  extra_seconds: 0.5
  extra_memory_mib: 64
  out_of_memory: [cannot allocate vector, memory exhausted]
  self_test: cat(sum(scan("stdin", quiet = TRUE)))
