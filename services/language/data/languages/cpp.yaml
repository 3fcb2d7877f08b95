cpp:
  like: c
  name: C++
  rank: 10
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  family: cpp
  platforms:
    boca: [cpp, cc]
    jobe: [cpp]
    judge0: {ids: [52, 53, 54, 105], name: "C++ (GCC {version})"}
    polygon: [cpp.*]
    sandbox-fusion: [cpp]
  tools: [g++]
  package: g++
  flags: [-O2, -std=gnu++20, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
  flags_from_version: {}
  dialects:
    # Older compilers know C++23 only as 2b.
    icpc: {drop: [-DONLINE_JUDGE], flags: [-std=gnu++2b]}
    cms: {drop: [-DONLINE_JUDGE], flags: [-DEVAL]}
    boca: {drop: [-DONLINE_JUDGE]}
    polygon/cpp.@(*++11|g++|ms): {flags: [-std=c++11]}
    polygon/cpp.*++14: {flags: [-std=c++14]}
    polygon/cpp.@(*++17|ms20*): {flags: [-std=c++17]}
    polygon/cpp.*++23: {flags: [-std=c++2b]}
    polygon/cpp.ms?(20*): {flags: [-D__int64=long long]}
    judge0/*: {drop: [-DONLINE_JUDGE, -O2]}
    judge0/@(52|53|54|76): {flags: [-std=gnu++14]}
    judge0/105: {flags: [-std=gnu++17]}
    sandbox-fusion: {drop: [-DONLINE_JUDGE, -O2], flags: [-std=c++17]}
  # GCC ignores the precompiled header when a macro or a pragma before it could change its meaning.
  prepare:
    only_for: bits/stdc++.h
    # The header uses neither macro, so one copy serves with them and without.
    drop: [-DONLINE_JUDGE, -DEVAL]
    command:
      - /bin/sh
      - -c
      - |
        set -e
        mkdir bits
        echo '#include <bits/stdc++.h>' > all.hpp
        "$@" all.hpp -o bits/stdc++.h.gch
        # A second #include looks for the header here.
        echo '#include_next <bits/stdc++.h>' > bits/stdc++.h
      - sh
      - "{tool}"
      - "{flags}"
    keep: [bits]
  # Jury code may write <testlib.h> for the header beside it.
  compile: ["{tool}", "{flags}", "-I{prepared}", "-iquote{each_folder}", -idirafter, .,
            "-idirafter{each_folder}", -static, -s, -o, solution, "{sources}"]
  self_test: |
    #include <cstdio>
    int main() {
      int a, b;
      try { throw std::scanf("%d %d", &a, &b); } catch (int) { std::printf("%d", a + b); }
    }
