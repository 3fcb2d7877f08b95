lua:
  name: Lua
  rank: 200
  extensions: [.lua]
  interpreters: [lua*]
  platforms:
    dmoj: [LUA]
    judge0: {ids: [64], file: script.lua}
    sandbox-fusion: {ids: [lua], interpreted: true}
  tools: [lua5.4, lua5.3, lua]
  package: lua5.4
  version: [/bin/sh, -c, '"$0" -v | cut -d" " -f1,2', "{tool}"]
  support_files: [lua/check.lua]
  compile: ["{tool}", "{support}/check.lua", "{sources}"]
  keep: [.]
  run: ["{tool}", "{main}"]
  run_environment: ["LUA_PATH={program}/?.lua;;"]
  out_of_memory: [not enough memory]
  self_test: print(io.read("n") + io.read("n"))
