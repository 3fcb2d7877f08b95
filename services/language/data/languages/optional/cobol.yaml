cobol:
  name: COBOL
  rank: 300
  extensions: [.cob, .cbl]
  platforms: {dmoj: [CBL], judge0: {ids: [77], name: "COBOL (GnuCOBOL {version})"}}
  # The compiler passes the name to a shell.
  reserved_names: ["*[!a-z0-9_]*.c??"]
  mounts: [/etc/gnucobol]
  tools: [cobc]
  package: gnucobol3
  version: ["{tool}", --version]
  flags: [-O2, -free]
  compile: ["{tool}", -x, "{flags}", -o, solution, "{sources}"]
  keep: [solution]
  run: ["{program}/solution"]
  extra_memory_mib: 8
  out_of_memory: [cannot acquire]
  self_test: |
    PROGRAM-ID. adder. DATA DIVISION. WORKING-STORAGE SECTION. 01 t PIC X(5). 01 s PIC 99.
    PROCEDURE DIVISION. ACCEPT t
    COMPUTE s = FUNCTION NUMVAL(t(1:2)) + FUNCTION NUMVAL(t(4:2)) DISPLAY s.
