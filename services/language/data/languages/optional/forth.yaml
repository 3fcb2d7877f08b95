forth:
  name: Forth
  rank: 300
  extensions: [.fth, .4th, .forth, .frt]
  platforms: {dmoj: [FORTH]}
  tools: [gforth]
  package: gforth
  version: ["{tool}", --version]
  run: ["{tool}", -m, "{memory_mib}M", -d, "{stack_kib}k", -r, "{stack_kib}k", -l, "{stack_kib}k",
        "{main}", -e, bye]
  out_of_memory: [Dictionary overflow, stack overflow, Stack overflow]
  self_test: pad pad 80 stdin read-line 2drop evaluate + .
