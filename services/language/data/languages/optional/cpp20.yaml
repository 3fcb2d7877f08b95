cpp20:
  like: cpp11
  name: C++20
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP20]}
  flags: [-O2, -std=gnu++20, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
