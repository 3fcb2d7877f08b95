nasm:
  name: Assembly
  rank: 300
  extensions: [.asm]
  platforms: {dmoj: [NASM64], judge0: {ids: [45], name: "Assembly (NASM {version})"}}
  tools: [nasm]
  package: nasm gcc libc6-dev
  version: ["{tool}", -v]
  flags: [-felf64]
  # A program starts at its own _start, or else at main, with the C library.
  compile: [/bin/sh, -c, '"$0" "$@" -o a.o || exit; nm a.o | grep -q " _start$" && bare=-nostdlib;
            exec gcc $bare -static -z noexecstack -o solution a.o', "{tool}", "{flags}", "{main}"]
  keep: [solution]
  run: ["{program}/solution"]
  self_test: |
    global main
    extern scanf, printf
    main: push rax
      mov edi, two
      mov rsi, rsp
      lea rdx, [rsp + 4]
      call scanf
      mov esi, [rsp]
      add esi, [rsp + 4]
      mov edi, two + 2
      call printf
      pop rax
      xor eax, eax
      ret
    two: db "%d%d", 0
