julia:
  name: Julia
  rank: 300
  extensions: [.jl]
  platforms: {sandbox-fusion: {ids: [julia], interpreted: true}}
  home_parts: [etc]
  tools: [julia]
  places: [/opt/juiz/toolchains/julia/bin, ~/.julia/juliaup/julia-*/bin]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/julia julia
  version: ["{tool}", --version]
  support_files: [julia/check.jl]
  compile: ["{tool}", --startup-file=no, --compile=min, "{support}/check.jl", "{sources}"]
  compile_environment: [OPENBLAS_NUM_THREADS=1]
  keep: [.]
  run: ["{tool}", --startup-file=no, --threads=1, "--heap-size-hint={memory_mib}M", "{main}"]
  run_environment: [OPENBLAS_NUM_THREADS=1]
  extra_seconds: 1
  extra_memory_mib: 192
  out_of_memory: [OutOfMemoryError, StackOverflowError]
  self_test: println(sum(parse.(Int, split(readline()))))
