pypy:
  like: python
  name: PyPy 3
  rank: 20
  platforms: {boca: [py3], dmoj: [PYPY3], icpc: [python3*], polygon: [python.pypy3*]}
  tools: [pypy3]
  places: [~/.pyenv/versions/pypy3*/bin, /opt/pypy3*/bin]
  package: pypy3
  # Left alone, the collector sizes itself by the host's cache and memory.
  compile_environment: [PYTHONINTMAXSTRDIGITS=0, PYPY_GC_NURSERY=4MB]
  run_environment: [PYTHONHASHSEED=0, PYTHONINTMAXSTRDIGITS=0, PYTHONUTF8=1, OMP_NUM_THREADS=1,
                    "PYTHONPATH={support}", "JUIZ_PROGRAM={program}", "JUIZ_MAIN={main}",
                    PYPY_GC_NURSERY=4MB, "PYPY_GC_MAX={memory_mib}MB"]
  # Its heap's limit is fixed when it starts.
  start: []
  extra_seconds: 0.1
  extra_memory_mib: 64
  out_of_memory: ["\nMemoryError", "Using too much memory, aborting"]
