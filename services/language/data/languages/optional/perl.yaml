perl:
  name: Perl
  rank: 200
  extensions: [.pl, .pm]
  # To the ICPC format, a .pl file is Prolog.
  jury_extensions: [.pm]
  interpreters: [perl*]
  platforms:
    dmoj: [PERL]
    judge0: {ids: [85], file: script.pl, interpreted: true}
    polygon: [perl*]
    sandbox-fusion: {ids: [perl], interpreted: true}
  mounts: [/etc/perl]
  tools: [perl]
  package: perl
  version: ["{tool}", -e, 'printf "Perl %vd", $^V']
  compile: [/bin/sh, -c, 'said=$("$0" -I. -c "$1" 2>&1) || { printf "%s\n" "$said"; exit 1; }',
            "{tool}", "{main}"]
  keep: [.]
  run: ["{tool}", "-I{program}", "{main}"]
  out_of_memory: [Out of memory]
  self_test: my ($a, $b) = split " ", <>; print $a + $b;
