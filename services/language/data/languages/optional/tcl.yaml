tcl:
  name: Tcl
  rank: 300
  extensions: [.tcl]
  interpreters: [tclsh*]
  platforms: {dmoj: [TCL]}
  tools: [tclsh]
  package: tcl
  version: [/bin/sh, -c, 'echo "puts \"Tcl [info patchlevel]\"" | "$0"', "{tool}"]
  run: ["{tool}", "{main}"]
  out_of_memory: [unable to alloc, unable to realloc]
  self_test: puts [tcl::mathop::+ {*}[gets stdin]]
