nim:
  name: Nim
  rank: 300
  extensions: [.nim]
  # A file's name becomes that of its module.
  reserved_names: ["*[!a-z0-9_]*.nim", "[!a-z]*"]
  mounts: [/etc/nim]
  home_parts: [config]
  tools: [nim]
  package: nim gcc libc6-dev
  version: ["{tool}", --version]
  flags: [-d:release]
  compile: ["{tool}", c, "{flags}", --hints:off, --parallelBuild:1, --nimcache:.cache, -o:./solution, "{main}"]
  compile_seconds: 30
  keep: [solution]
  run: ["{program}/solution"]
  out_of_memory: [out of memory]
  self_test: |
    import strutils
    let words = stdin.readLine.split
    echo words[0].parseInt + words[1].parseInt
