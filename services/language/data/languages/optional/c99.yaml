c99:
  like: c11
  name: C99
  rank: 110
  off_with: c
  platforms: {dmoj: [C]}
  flags: [-O2, -std=gnu99, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
