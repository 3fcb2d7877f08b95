python:
  name: Python 3
  rank: 15
  extensions: [.py, .py3]
  family: python
  interpreters: [python*]
  platforms:
    boca: [py3]
    dmoj: [PY3]
    jobe: [python3]
    judge0:
      {ids: [71, 92, 100, 109, 113], name: "Python ({version})", file: script.py, interpreted: true}
    polygon: [python.3*]
    sandbox-fusion: {ids: [python], interpreted: true}
  # Debian's Python complains if it cannot read its sitecustomize.py there. A jury's script may
  # call java or fpc.
  mounts: [/etc/python3*, /etc/pylintrc, /etc/java*, /etc/fpc*]
  tools: [python3]
  home_variables: [VIRTUAL_ENV, CONDA_PREFIX]
  places: [~/.pyenv/shims, ~/.pyenv/versions/3*/bin]
  package: python3
  version: ["{tool}", -c, "import platform as p; print(p.python_implementation(), p.python_version())"]
  dialects:
    judge0/*: {ignores_dead_threads: true}
  support_files: [python/check_syntax.py, python/harness.py, python/sitecustomize.py,
                  python/started.py]
  compile: ["{tool}", -B, -S, "{support}/check_syntax.py", "{sources}"]
  compile_environment: [PYTHONINTMAXSTRDIGITS=0]
  keep: [.]
  run: ["{tool}", -B, -s, "{harness}", "{main}"]
  # The same verdict each time, no cap on the digits of a number, and no thread for each core.
  run_environment: [PYTHONHASHSEED=0, PYTHONINTMAXSTRDIGITS=0, PYTHONUTF8=1, OMP_NUM_THREADS=1,
                    "PYTHONPATH={support}", "JUIZ_PROGRAM={program}", "JUIZ_MAIN={main}"]
  # Each module here makes every fork a little slower, so only the commonest are loaded.
  start: ["{tool}", -B, -s, "{support}/started.py", "{fork_library}", bisect, collections, copy,
          functools, heapq, itertools, json, math, operator, random, re, string, typing,
          "{modules}"]
  harnesses:
    call: {words: ["{support}/harness.py", call]}
    assertions: {words: ["{support}/harness.py", assertions]}
  separate_reports: true
  out_of_memory: ["\nMemoryError"]
  uncaught: ["Exception in thread "]
  self_test: print(sum(map(int, input().split())))
