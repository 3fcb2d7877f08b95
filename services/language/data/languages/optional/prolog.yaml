prolog:
  name: Prolog
  rank: 300
  extensions: [.pl, .pro]
  interpreters: [swipl]
  platforms: {dmoj: [PRO], judge0: {ids: [69], name: "Prolog (SWI-Prolog {version})", file: main.pro}}
  tools: [swipl]
  package: swi-prolog-nox
  version: ["{tool}", --version]
  support_files: [prolog/check.pl, prolog/run.pl]
  compile: ["{tool}", -q, -g, check, -t, halt, "{support}/check.pl", --, "{sources}"]
  keep: [.]
  run: ["{tool}", -q, -O, --no-tty, "--stack-limit={memory_mib}m", -g, "juiz_run:run", -t, halt,
        "{support}/run.pl", --, "{main}"]
  extra_seconds: 0.2
  extra_memory_mib: 32
  out_of_memory: [Stack limit (, "Not enough resources: memory"]
  self_test: |
    main :- read_line_to_string(user_input, Line), split_string(Line, " ", "", Words),
        maplist(number_string, [A, B], Words), Sum is A + B, write(Sum).
