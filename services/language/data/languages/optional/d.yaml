d:
  name: D
  rank: 200
  extensions: [.d]
  platforms: {dmoj: [D], judge0: {ids: [56], name: "D (GDC {version})"}, polygon: [d]}
  # A file's name becomes that of its module.
  reserved_names: ["*[!a-z0-9_]*.d", "[0-9]*", "@(core|object|std).d"]
  tools: [gdc]
  package: gdc
  version: ["{tool}", --version]
  flags: [-O2, -pipe, -fstack-clash-protection]
  dialects: {judge0/*: {drop: [-O2]}}
  compile: ["{tool}", "{flags}", -static-libphobos, -s, -o, solution, "{sources}"]
  compile_seconds: 30
  keep: [solution]
  run: ["{program}/solution"]
  extra_memory_mib: 16
  out_of_memory: [core.exception.OutOfMemoryError]
  self_test: |
    import core.stdc.stdio;
    void main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }
