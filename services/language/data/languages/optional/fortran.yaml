fortran:
  name: Fortran
  rank: 300
  extensions: [.f90, .f95, .f03, .f08, .f]
  platforms: {dmoj: [F95], judge0: {ids: [59], name: "Fortran (GFortran {version})"}}
  tools: [gfortran]
  package: gfortran
  version: ["{tool}", --version]
  flags: [-O2, -pipe, -fstack-clash-protection, -ffree-line-length-none]
  dialects: {judge0/*: {drop: [-O2]}}
  # The main file goes last, after the modules that it uses.
  compile: [/bin/sh, -c, 'main=$1; shift; exec "$0" "$@" "$main"', "{tool}", "{sources}", "{flags}",
            -static, -s, -o, solution]
  keep: [solution]
  run: ["{program}/solution"]
  out_of_memory: [Cannot allocate memory]
  self_test: |
    read *, i, j
    print "(i0)", i + j
    end
