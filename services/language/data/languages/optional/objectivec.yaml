objectivec:
  name: Objective-C
  rank: 300
  extensions: [.m]
  family: objectivec
  platforms: {dmoj: [OBJC], judge0: {ids: [79], name: "Objective-C (Clang {version})"}}
  mounts: [/etc/GNUstep]
  tools: [gnustep-config]
  package: clang gobjc libgnustep-base-dev make
  version: [/usr/bin/clang, --version]
  flags: [-O2, -std=gnu11, -pipe, -fstack-clash-protection, -fsigned-char]
  dialects: {judge0/*: {drop: [-O2]}}
  support_files: [objectivec/user.m]
  # GCC has the runtime and its headers, but only Clang knows @autoreleasepool.
  compile: [/bin/sh, -c, 'exec clang $("$0" --objc-flags) -idirafter "$(gcc -print-file-name=include)"
            -fobjc-runtime=gcc -w -g0 -O0 "$@" $("$0" --base-libs)', "{tool}",
            "{flags}", "-iquote{each_folder}", -s, -o, solution, "{sources}", "{support}/user.m"]
  keep: [solution]
  run: ["{program}/solution"]
  extra_seconds: 0.05
  extra_memory_mib: 16
  self_test: |
    #import <Foundation/NSValue.h>
    #include <stdio.h>
    int main(void) {
      int a, b;
      scanf("%d %d", &a, &b);
      printf("%d", [[[NSNumber alloc] initWithInt:a + b] intValue]);
    }
