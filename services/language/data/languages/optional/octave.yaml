octave:
  name: Octave
  rank: 310
  extensions: [.m]
  family: octave
  interpreters: [octave*]
  platforms: {jobe: [octave], judge0: {ids: [66], file: script.m, interpreted: true}}
  tools: [octave-cli]
  package: octave
  version: ["{tool}", --version]
  compile: ["{tool}", -qfH, --eval, "__parse_file__(getenv('MAIN'));"]
  compile_environment: ["MAIN={main}"]
  keep: [.]
  run: ["{tool}", -qfH, --eval, "max_recursion_depth(1e9); max_stack_depth(1024); source(getenv('MAIN'))"]
  run_environment: ["MAIN={main}", "OCTAVE_PATH={program}", OMP_NUM_THREADS=1]
  # A script would hide the function of its name.
  reserved_names: ["*"]
  extra_seconds: 0.3
  extra_memory_mib: 32
  out_of_memory: [out of memory or dimension too large]
  self_test: disp(sum(scanf("%d", 2)))
