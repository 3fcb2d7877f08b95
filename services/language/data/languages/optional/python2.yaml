python2:
  name: Python 2
  rank: 200
  off_with: python
  extensions: [.py2, .py]
  interpreters: ["*python2*", "*pypy2*"]
  platforms:
    boca: [py2]
    dmoj: [PY2, PYPY]
    jobe: [python2]
    judge0: {ids: [70], name: "Python ({version})", file: script.py, interpreted: true}
    polygon: [python.2, python.pypy2]
  # The main file would hide the standard module.
  reserved_names: ["@(bisect|collections|copy|decimal|fractions|heapq|numbers|random|re|string).py"]
  mounts: [/etc/python2*]
  tools: [python2.7, python2]
  places: [/opt/juiz/toolchains/python2/bin, ~/.pyenv/versions/2*/bin]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/python2 python=2.7
  version: ["{tool}", -V]
  dialects: {judge0/*: {ignores_dead_threads: true}}
  compile: ["{tool}", -S, -c, "import sys; sys.tracebacklimit = 0\nfor name in sys.argv[1:]:
            compile(open(name).read(), name, 'exec')", "{sources}"]
  keep: [.]
  run: ["{tool}", -B, -s, "{main}"]
  run_environment: [PYTHONIOENCODING=utf-8]
  out_of_memory: ["\nMemoryError"]
  uncaught: ["Exception in thread "]
  self_test: print sum(map(int, raw_input().split()))
