cpp-clang:
  like: cpp
  name: C++ (Clang)
  rank: 60
  off_with: cpp
  platforms: {dmoj: [CLPP20], judge0: {ids: [76], name: "C++ (Clang {version})"}}
  tools: [clang++]
  places: [/usr/lib/llvm-*/bin]
  package: clang
  prepare: null
