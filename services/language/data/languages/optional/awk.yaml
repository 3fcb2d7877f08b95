awk:
  name: AWK
  rank: 300
  extensions: [.awk]
  interpreters: [awk, gawk]
  platforms: {dmoj: [AWK]}
  tools: [gawk]
  package: gawk
  version: [/bin/sh, -c, '"$0" --version | cut -d, -f1', "{tool}"]
  compile: ["{tool}", --pretty-print=/dev/null, -f, "{main}"]
  keep: [.]
  run: ["{tool}", -f, "{main}"]
  out_of_memory: [Cannot allocate memory]
  self_test: "{ print $1 + $2 }"
