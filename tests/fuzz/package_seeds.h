// Small packages of every format, as package_fuzzer reads them.

#ifndef JUIZ_TESTS_FUZZ_PACKAGE_SEEDS_H_
#define JUIZ_TESTS_FUZZ_PACKAGE_SEEDS_H_

namespace juiz {

inline constexpr const char* kPackageSeeds[] = {
    R"(problem.yaml
name: {en: Sum}
type: scoring
validation: custom score
validator_flags: a b
limits: &l {memory: 64, time_multiplier: 3}
grading: {<<: *l, on_reject: continue}
@@domjudge-problem.ini
timelimit = '2' ; seconds
@@data/testdata.yaml
grader_flags: ignore_sample min
range: 0 100
@@data/secret/a/testdata.yaml
accept_score: 5
input_validator_flags: {name: v, flags: n=1}
@@data/sample/1.in
@@data/sample/1.ans
@@data/secret/a/1.in
1
@@data/secret/a/1.ans
@@output_validators/c/build
g++ -std=c++17 -o run *.cpp
@@output_validators/c/c.cpp
@@input_validators/v.py
#!/usr/bin/env python3
@@submissions/other/a.c
// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT
@@problem_statement/problem.tex
\problemname{Sum})",
    R"(problem.yaml
constants: {n: 5}
@@data/secret/own.in
@@data/secret/own.ans
@@generators/generators.yaml
solution: /a.c
generators: {both: [g.py, h.py]}
data:
  sample: {data: [a: {in: "1", ans: {link: in}, yaml: {k: [1]}}, "": m.in]}
  secret:
    random_salt: s
    data:
      own:
      g: {test_group.yaml: {max_score: 1}, include: [a], retries: 2, data: {b: {copy: m}}}
      c: {generate: "both {seed:1} '{count} x' {{n}}", count: 2..=4}
      d: schema --size 3 --group g
@@generators/g.py
@@generators/h.py
@@generators/m.in
@@a.c)",
    R"(p/problem.yaml
problem_format_version: 2025-09
type: [scoring]
constants: {n: 40, m: {value: 60, tex: x}}
limits:
  time_limit: 1.5
  time_multipliers: {ac_to_time_limit: 2}
@@p/data/secret/a/test_group.yaml
max_score: {{n}}
output_validator_args: [float_tolerance, "1e-6"]
@@p/data/secret/b/test_group.yaml
max_score: {{m.value}}
score_aggregation: min
require_pass: secret/a
@@p/data/secret/a/1.in
@@p/data/secret/a/1.ans
@@p/data/secret/a/1.yaml
hint: |
  text
@@p/data/secret/b/1.in
2
@@p/data/secret/b/1.out
@@p/include/default/grader.py
@@p/include/cpp/a.h
@@p/submissions/accepted/d/A.java
class B {}
@@p/submissions/submissions.yaml
accepted/{d,e}*:
  entrypoint: x.B
  language: java
  score: [0, 100]
  secret/[ab]: {permitted: [AC, TLE], use_for_time_limit: upper, score: 40})",
    R"(juiz.yaml
comparison: lines
generated: [{test: secret/2, generator: g, seed: 1}]
@@problem.yaml
problem_format_version: 2023-07-draft
type: interactive
@@output_validator/i.cc
@@data/secret/1.in)",
    R"(problem.xml
<?xml version="1.0" encoding="windows-1251"?><problem><names><name language="english" value="A"/></names>
<judging input-file="" output-file="o"><testset name="tests"><time-limit>1000</time-limit>
<memory-limit>268435456</memory-limit><test-count>2</test-count>
<input-path-pattern>t/%02d</input-path-pattern><answer-path-pattern>t/%02d.a</answer-path-pattern>
<tests><test group="a" points="1" sample="true"/><test cmd="g 5" group="b"/></tests><groups>
<group name="b" points="9" points-policy="complete-group"><dependencies><dependency group="a"/>
</dependencies></group></groups></testset></judging><files><resources><file path="testlib.h"/>
<file path="r.cpp" for-types="cpp.*"><assets><asset name="solution"/></assets></file></resources>
<executables><executable><source path="g.py" type="python.3"/></executable></executables></files>
<assets><checker type="testlib"><source path="c.cpp" type="cpp.g++17"/></checker>
<validator><source path="c.cpp"/></validator><solutions><solution tag="main"><source path="r.cpp"/>
<extra-tags><extra-tag group="a" tag="rejected"/></extra-tags></solution></solutions></assets></problem>
@@c.cpp
#include "testlib.h"
int main() { /* _pc */ quitp(1, "a"); quitf(_ok); }
@@testlib.h
@@g.py
@@r.cpp
@@t/01
@@t/01.a
@@.juiz/inputs/02
@@.juiz/answers/02
@@.juiz/limits
* 1000000000 268435456 1048576)",
    R"(task.yaml
name: t
time_limit: 1
memory_limit: 64
infile: ""
n_input: 2
score_type: GroupMin
score_type_parameters: [[40, "(?!1)0{2}[0-1]|.*9"], {max_score: 50, testcases: ["001"]}, [10, 2]]
@@input/input0.txt
@@input/input1.txt
@@output/output0.txt
@@output/output1.txt
@@check/checker
#!/bin/sh
@@sol/grader.pas
@@sol/alib.pas
@@sol/solution.cpp)",
    R"(task.yaml
timeout: 1
memlimit: 64
@@gen/GEN
#ST: 40
1 2 # c
#ST: 60
#COPY: a
@@input/input0.txt
@@input/input1.txt
@@output/output0.txt
@@output/output1.txt)",
    R"(description/problem.info
basename=a ; b
fullname="A"
@@limits/cpp
echo 1
@@limits/java
#!/bin/bash
@@compare/cpp
./check "$1" $2
@@compare/notes
@@compile/cpp
$cxx -O2 -std=c++17 -DA=1 -Wall -o check $name 2>&1
@@run/cpp
safeexec -f1024; if [ $ret -gt 10 ]; then ret=0; fi
@@input/1
@@output/1)",
    R"(a/1/in1
@@a/1/out1
@@a/sample/x.in.txt
@@a/sample/x.sol
@@a/entrada/3.dat
@@a/saida/3.ok)"};

}  // namespace juiz

#endif  // JUIZ_TESTS_FUZZ_PACKAGE_SEEDS_H_
