pascal:
  name: Pascal
  rank: 45
  extensions: [.pas, .pp, .dpr]
  # The compiler would take the main file for the standard unit of that name.
  reserved_names:
    - "@(character|classes|contnrs|crt|dateutils|dos|fgl|heaptrc|math|matrix|objects|objpas).*"
    - "@(regexpr|strings|strutils|system|sysutils|types|typinfo|ucomplex|unix|variants).*"
  platforms:
    boca: [pas]
    dmoj: [PAS]
    jobe: [pascal]
    judge0: {ids: [67], name: "Pascal (FPC {version})"}
    polygon: [pas.*]
  mounts: [/etc/fpc*]
  tools: [fpc]
  package: fp-compiler
  version: [/bin/sh, -c, 'echo Free Pascal $("$0" -iV)', "{tool}"]
  flags: [-O2, -Sgic, -XS, -Xs, -l-, -v0ew, -dONLINE_JUDGE]
  dialects:
    "*.dpr": {flags: [-Mdelphi]}
    polygon/pas.*: {flags: [-Mdelphi]}
    "@(icpc|cms|boca|judge0/*)": {drop: [-dONLINE_JUDGE]}
    cms: {flags: [-dEVAL]}
    judge0/*: {drop: [-O2]}
  compile: ["{tool}", "{flags}", "-Fu{each_folder}", "-Fi{each_folder}", -o./solution, "{main}"]
  keep: [solution]
  run: ["{program}/solution"]
  self_test: |
    var a, b: longint;
    begin read(a, b); writeln(a + b) end.
