ada:
  name: Ada
  rank: 300
  extensions: [.adb, .ads]
  platforms: {dmoj: [ADA]}
  reserved_names: ["*[!a-z0-9_]*.adb"]
  tools: [gnatmake]
  package: gnat
  version: ["{tool}", --version]
  flags: [-O2]
  compile: ["{tool}", -q, "{flags}", "-I{each_folder}", -o, solution, "{main}", -bargs, -static,
            -largs, -s]
  keep: [solution]
  run: ["{program}/solution"]
  out_of_memory: [heap exhausted]
  self_test: |
    with Ada.Integer_Text_IO; use Ada.Integer_Text_IO;
    procedure Solution is A, B : Integer; begin Get (A); Get (B); Put (A + B); end;
