cpp14:
  like: cpp11
  name: C++14
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP14]}
  flags: [-O2, -std=gnu++14, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
