erlang:
  name: Erlang
  rank: 300
  extensions: [.erl]
  platforms: {judge0: {ids: [58], name: "Erlang (OTP {version})", interpreted: true}}
  tools: [erl]
  package: erlang-base
  version: [/bin/sh, -c, 'echo Erlang/OTP $(cat "$0"/releases/*/OTP_VERSION "$0"/lib/erlang/releases/*/OTP_VERSION 2>/dev/null)', "{home}"]
  support_files: [erlang/compile.escript]
  compile: [/usr/bin/env, escript, "{support}/compile.escript", "{sources}"]
  # One scheduler of each kind, which does not spin while it waits.
  compile_environment: ["ERL_FLAGS=+S 1:1 +SDcpu 1:1 +SDio 1 +sbwt none +sbwtdcpu none +sbwtdio none"]
  run_environment: ["ERL_FLAGS=+S 1:1 +SDcpu 1:1 +SDio 1 +sbwt none +sbwtdcpu none +sbwtdio none",
                    ERL_CRASH_DUMP_SECONDS=0]
  keep: [ebin]
  run: ["{tool}", -noshell, -boot, no_dot_erlang, -pa, "{program}/ebin", -s, juiz_start, start, -extra]
  extra_seconds: 0.4
  extra_memory_mib: 64
  out_of_memory: [Cannot allocate]
  self_test: main(_) -> {ok, [A, B]} = io:fread("", "~d ~d"), io:write(A + B).
