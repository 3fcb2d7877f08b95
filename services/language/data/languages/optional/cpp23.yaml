cpp23:
  like: cpp11
  name: C++23
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP23]}
  flags: [-O2, -std=gnu++2b, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
