# The language of input validators that ICPC packages keep in .ctd files.
checktestdata:
  name: Checktestdata
  jury_only: true
  extensions: [.ctd]
  # The second is its port to Python, which may be installed in a virtual environment.
  tools: [checktestdata, pyctd]
  home_variables: [VIRTUAL_ENV, CONDA_PREFIX]
  install: pip install checktestdata
  run: ["{tool}", "{main}"]
  self_test: INT(20, 20) SPACE INT(22, 22) NEWLINE
  self_test_output: testdata ok!
