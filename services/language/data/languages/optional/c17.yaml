c17:
  like: c11
  name: C17
  rank: 110
  off_with: c
  flags: [-O2, -std=gnu17, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
