c:
  name: C
  rank: 5
  extensions: [.c]
  family: c
  platforms:
    boca: [c]
    jobe: [c]
    judge0: {ids: [48, 49, 50, 103], name: "C (GCC {version})"}
  tools: [gcc]
  package: gcc libc6-dev
  version: ["{tool}", --version]
  # Without the probes, a huge local array jumps past the stack and crashes before it is measured.
  # A char is signed on every processor.
  flags: [-O2, -std=gnu17, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
  # GCC 14 made errors of what old-style C does, such as main() with no type.
  flags_from_version: {14: [-fpermissive]}
  # gold links a static program in less than half the time.
  flags_if_present: {/usr/bin/ld.gold: [-fuse-ld=gold]}
  dialects:
    icpc: {drop: [-DONLINE_JUDGE]}
    cms: {drop: [-DONLINE_JUDGE], flags: [-DEVAL, -std=gnu11]}
    boca: {drop: [-DONLINE_JUDGE]}
    polygon/c.*: {flags: [-std=gnu11]}
    judge0/*: {drop: [-DONLINE_JUDGE, -O2]}
    judge0/@(48|75): {flags: [-std=gnu11]}
    judge0/@(48|49|50|75): {flags: [-fcommon]}
  compile: ["{tool}", "{flags}", "-iquote{each_folder}", -static, -s, -o, solution, "{sources}", -lm]
  keep: [solution]
  run: ["{program}/solution"]
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d", a + b) < 0; }
