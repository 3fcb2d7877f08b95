c-clang:
  like: c
  name: C (Clang)
  rank: 55
  off_with: c
  platforms: {dmoj: [CLANG], judge0: {ids: [75, 104, 110], name: "C (Clang {version})"}}
  tools: [clang]
  places: [/usr/lib/llvm-*/bin]
  package: clang
  # Clang 16 made errors of what old-style C does.
  flags_from_version:
    16: [-Wno-error=implicit-int, -Wno-error=implicit-function-declaration, -Wno-error=return-type,
         -Wno-error=int-conversion, -Wno-error=incompatible-function-pointer-types]
