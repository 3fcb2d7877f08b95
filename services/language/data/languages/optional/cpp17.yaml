cpp17:
  like: cpp11
  name: C++17
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP17]}
  flags: [-O2, -std=gnu++17, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
