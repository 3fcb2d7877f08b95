cpp03:
  like: cpp11
  name: C++03
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP03]}
  flags: [-O2, -std=gnu++03, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
