scheme:
  name: Scheme
  rank: 300
  extensions: [.scm]
  tools: [guile, guile-3.0]
  package: guile-3.0
  version: ["{tool}", --version]
  compile: ["{tool}", --no-auto-compile, -L, ., -c,
            '((@ (system base compile) compile-file) (cadr (command-line)) #:output-file "solution.go")', "{main}"]
  compile_seconds: 30
  keep: [.]
  run: ["{tool}", --no-auto-compile, -L, "{program}", -c, '(load-compiled "{program}/solution.go")']
  run_environment: [GC_MARKERS=1]
  extra_seconds: 0.05
  extra_memory_mib: 16
  out_of_memory: [Out of Memory]
  self_test: (let* ((a (read)) (b (read))) (display (+ a b)))
