lisp:
  name: Common Lisp
  rank: 300
  extensions: [.lisp, .cl]
  platforms:
    dmoj: [SBCL]
    judge0: {ids: [55], name: "Common Lisp (SBCL {version})", file: script.lisp, interpreted: true}
  # Lisp takes brackets in a path for a pattern.
  reserved_names: ["*[[]*"]
  tools: [sbcl]
  package: sbcl
  version: ["{tool}", --version]
  support_files: [lisp/check.lisp]
  compile: ["{tool}", --script, "{support}/check.lisp", "{sources}"]
  keep: [.]
  # The collector needs room to copy the heap. With --script, a read past the input's end would
  # pass for success.
  run: [/bin/sh, -c, 'exec "$0" --dynamic-space-size $(({memory_mib} * 2 + 128)) "$@"', "{tool}",
        --control-stack-size, "{stack_kib}KB", --noinform, --no-sysinit, --no-userinit,
        --non-interactive, --load, "{main}", --end-toplevel-options]
  extra_seconds: 0.1
  extra_memory_mib: 64
  out_of_memory: [Heap exhausted, Control stack exhausted]
  self_test: (princ (+ (read) (read)))
